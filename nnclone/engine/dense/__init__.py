"""The tuned engine for plain layers that run once, from the input to the last layer."""
