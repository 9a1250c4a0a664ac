"""MATLAB's newff, train and sim in Python."""
