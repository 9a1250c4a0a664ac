"""The inside of `load` and `save`.

Between a file and Python's own objects stand MATLAB's values, as these types:

=================================  ========================================================
numeric or logical array           ndarray of its own class, with two or more dimensions
sparse matrix                      SciPy's sparse array, or a full one (see `classes`)
row of characters, or one string   str
matrix of characters               `CharMatrix`
scalar struct, or known object     dict
struct array                       `Structs`
cell, or array of strings          ndarray of objects
long cell of like arrays, to save  `Stacks`
anything else                      `Opaque`
=================================  ========================================================
"""
