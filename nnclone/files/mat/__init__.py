"""The inside of `load` and `save`.

Between a file and Python's own objects stand MATLAB's values, as these types:

========================================  =====================================
numeric or logical array                  ndarray with two or more dimensions
row of characters                         str
scalar struct or old-style object         dict
cell, struct array, matrix of characters  ndarray of objects
anything else                             `Opaque`
========================================  =====================================
"""
