"""One epoch loop, its record, and a small file per trainer. Nothing here knows a network."""
