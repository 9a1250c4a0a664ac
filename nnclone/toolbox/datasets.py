"""The data sets that ship with nnclone. `data/README.md` credits their makers."""

import os

import numpy as np

from nnclone.arrays import Array


def _read(name: str, classes: bool) -> tuple[Array, Array]:
    path = os.path.join(os.path.dirname(os.path.dirname(__file__)), "data", f"{name}.csv")
    cells = np.loadtxt(path, dtype=str, delimiter=",", skiprows=1, encoding="utf-8").T
    x, last = cells[:-1].astype(np.float64, order="C"), cells[-1:]
    return x, (np.unique(last)[:, None] == last if classes else last).astype(np.float64)


def iris_dataset() -> tuple[Array, Array]:
    """Return Fisher's irises, as in the UCI repository.

    Returns
    -------
    x : ndarray, shape (4, 150)
        Sepal length and width, and petal length and width, in cm.
    t : ndarray, shape (3, 150)
        One-hot: setosa, versicolor, virginica.

    Examples
    --------
    >>> x, t = iris_dataset()
    >>> x[:, 0], t[:, 0]
    (array([5.1, 3.5, 1.4, 0.2]), array([1., 0., 0.]))
    """
    return _read("iris", classes=True)


def wine_dataset() -> tuple[Array, Array]:
    """Return Forina's wines: 13 measurements (13, 178), and the one-hot cultivar (3, 178).

    Examples
    --------
    >>> wine_dataset()[1].sum(axis=1)
    array([59., 71., 48.])
    """
    return _read("wine", classes=True)


def bodyfat_dataset() -> tuple[Array, Array]:
    """Return Penrose, Nelson and Fisher's men: 13 measurements (13, 252), and fat in % (1, 252).

    Examples
    --------
    >>> bodyfat_dataset()[1][0, :2]
    array([12.3,  6.1])
    """
    return _read("bodyfat", classes=False)


def sunspot_dataset() -> tuple[Array, Array]:
    """Return the years from 1700 to 2008 (1, 309), and the mean sunspot number of each (1, 309).

    Examples
    --------
    >>> years, spots = sunspot_dataset()
    >>> years[0, :2], spots[0, :2]
    (array([1700., 1701.]), array([ 5., 11.]))
    """
    return _read("sunspots", classes=False)
