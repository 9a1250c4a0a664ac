"""``net.layers``, ``net.IW`` and their like: views that write through to a network's state."""
