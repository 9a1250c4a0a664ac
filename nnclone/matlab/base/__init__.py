"""MATLAB's base functions, with MATLAB's names, arguments, shapes and positions from 1."""

__all__: list[str] = []
