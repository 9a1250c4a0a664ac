"""Fair comparisons of training settings, and the studies that stand on them."""
