"""The engine for every wiring: loops, layer delays, several outputs, any weight function."""
