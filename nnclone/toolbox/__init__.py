"""MATLAB's functions: call forms, checks and defaults, and no mathematics."""
