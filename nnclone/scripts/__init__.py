"""Whole MATLAB scripts: written out as Python, run, and repeated under many seeds."""
