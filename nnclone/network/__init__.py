"""The network as a value: its parts, their 1-based views, and initial weights."""
