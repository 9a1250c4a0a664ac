"""Networks as scikit-learn estimators. Here, unlike in the toolbox, samples are in rows."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from nnclone.arrays import Array, Data, Indices, as_count
from nnclone.network.network import Network, state_of
from nnclone.optimize.trainers import TRAINERS
from nnclone.parameters import number
from nnclone.stream import private_stream, randperm
from nnclone.toolbox.constructors import fitnet, patternnet
from nnclone.toolbox.rescaling import scaled_port
from nnclone.toolbox.training import train

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils.class_weight import compute_class_weight
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        'nnclone.estimators needs scikit-learn 1.6 or later: pip install -U "scikit-learn>=1.6".'
    ) from error

__all__ = ["NetClassifier", "NetRegressor"]

_RandomState = int | np.random.RandomState | np.random.Generator | None
_SHARE = number("from 0 to below 1", lambda v: 0 <= v < 1)


def _seed(random_state: _RandomState) -> int:
    """Return the seed for a fit. None takes a fresh one, and touches no global state."""
    if isinstance(random_state, np.random.RandomState | np.random.Generator):
        return int.from_bytes(random_state.bytes(4))
    if random_state is None:
        return _seed(np.random.default_rng())
    return as_count(random_state, "random_state")


def _scaled(net: Network, x: Array, t: Array) -> Network:
    """Configure as `train` would, but also scale rows from 0 to 2, which MATLAB leaves alone."""
    state = state_of(net).copy()
    targets = np.atleast_2d(t)
    output = scaled_port(targets) if state.output.steps else state.output.fitted(targets)
    state.set_ports([scaled_port(x)], [output])
    state.initialise()
    return Network(state)


class _NetEstimator(BaseEstimator):  # type: ignore[misc]
    """The parameters, and the steps of `fit` and `predict`, that both estimators have."""

    def __init__(
        self,
        hidden_sizes: int | Sequence[int] = 10,
        *,
        trainer: Any = "trainlm",
        transfer: Any = "tansig",
        epochs: int = 1000,
        validation_share: float = 0.15,
        train_params: Mapping[str, Any] | None = None,
        random_state: _RandomState = None,
    ) -> None:
        self.hidden_sizes = hidden_sizes
        self.trainer = trainer
        self.transfer = transfer
        self.epochs = epochs
        self.validation_share = validation_share
        self.train_params = train_params
        self.random_state = random_state

    def _network(self, t: Array, share: float) -> Network:
        """Make the untrained network, which validates on this share of the samples."""
        raise NotImplementedError

    def _checked_train_params(self) -> dict[str, Any]:
        given = {} if self.train_params is None else self.train_params
        if not isinstance(given, Mapping):
            raise TypeError(f"train_params must be a dict such as {{'goal': 0.01}}, got {given!r}.")
        if any(str(name).lower() == "epochs" for name in given):
            raise ValueError("train_params cannot hold 'epochs'. Use the parameter epochs.")
        return {"showWindow": False, "epochs": self.epochs, **given}

    def _train(self, x: Array, t: Array, weights: Array | None = None) -> Self:
        """Fit a new network to samples in columns, whose errors have these weights."""
        share = _SHARE.checked("validation_share", self.validation_share)
        train_params = self._checked_train_params()
        with private_stream(_seed(self.random_state)):
            net = self._network(t, share)
            for layer in range(1, net.numLayers):
                net.layers[layer].transferFcn = self.transfer
            for name, value in train_params.items():
                net.trainParam[name] = value
            self.net_, self.record_ = train(_scaled(net, x, t), x, t, ew=weights, nargout=2)
        self.n_iter_ = self.record_.num_epochs
        return self

    def _outputs(self, X: Data) -> Array:
        check_is_fitted(self, "net_")
        outputs: Array = self.net_(validate_data(self, X, reset=False, dtype=np.float64).T)
        return outputs.T


class NetRegressor(RegressorMixin, _NetEstimator):  # type: ignore[misc]
    """A `fitnet` for one target or several. It scales inputs and targets itself.

    Parameters
    ----------
    hidden_sizes : int or sequence of int
    trainer : str
        Any ``trainFcn``, such as 'trainlm', 'trainbr' or 'trainscg'.
    transfer : str
        The transfer function of the hidden layers.
    epochs : int
        The maximum number of epochs.
    validation_share : float
        The share of samples that stops training early; 0 for none. trainbr trains on them too.
    train_params : dict, optional
        Other ``trainParam`` values. `goal` is in units of targets scaled to [-1, 1].
    random_state : int, RandomState or Generator, optional
        An int acts as ``rng(seed)``, on a stream of its own.

    Attributes
    ----------
    net_ : Network
        The fitted network, which takes samples in columns.
    record_ : TrainingRecord
    n_iter_ : int
        The number of epochs that ran.

    Examples
    --------
    >>> from nnclone.estimators import NetRegressor
    >>> X = np.linspace(-1, 1, 50)[:, None]
    >>> y = np.sin(3 * X[:, 0])
    >>> model = NetRegressor(5, trainer='trainbr', random_state=0).fit(X, y)
    >>> round(model.score(X, y), 3)
    1.0
    """

    def _network(self, t: Array, share: float) -> Network:
        net = fitnet(self.hidden_sizes, self.trainer)
        net.performParam.normalization = "standard"  # or the largest target dominates the error
        net.divideParam = {"trainRatio": 1 - share, "valRatio": share, "testRatio": 0}
        return net

    def fit(self, X: Data, y: Data) -> Self:
        """Train on X (samples, features) and y (samples,) or (samples, targets)."""
        x, t = validate_data(self, X, y, dtype=np.float64, multi_output=True, y_numeric=True)
        return self._train(x.T, t.T.astype(np.float64))

    def predict(self, X: Data) -> Array:
        """Return shape (samples,) or (samples, targets), as y had."""
        return self._outputs(X)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags


class NetClassifier(ClassifierMixin, _NetEstimator):  # type: ignore[misc]
    """A `patternnet` for labels of any kind, with the parameters of `NetRegressor`.

    The output is a softmax with every trainer. trainlm and trainbr lower its squared error, and the
    others its cross-entropy. Each class gives the same share of its samples to validation.
    The default trainer is trainscg.

    Parameters
    ----------
    class_weight : 'balanced' or dict, optional
        Multiplies the errors of each class, in training and in validation. 'balanced' gives
        ``samples / (classes * samples of the class)``. A label that a dict leaves out weighs 1.

    Attributes
    ----------
    classes_ : ndarray, shape (classes,)
        The sorted labels, in the order of the network's outputs.
    net_, record_, n_iter_
        As in `NetRegressor`.

    Examples
    --------
    >>> from nnclone.estimators import NetClassifier
    >>> x, t = iris_dataset()
    >>> names = np.repeat(['setosa', 'versicolor', 'virginica'], 50)
    >>> NetClassifier(5, random_state=0).fit(x.T, names).predict(x.T[[0, 100]]).tolist()
    ['setosa', 'virginica']
    """

    def __init__(
        self,
        hidden_sizes: int | Sequence[int] = 10,
        *,
        trainer: Any = "trainscg",
        transfer: Any = "tansig",
        epochs: int = 1000,
        validation_share: float = 0.15,
        train_params: Mapping[str, Any] | None = None,
        class_weight: str | Mapping[Any, float] | None = None,
        random_state: _RandomState = None,
    ) -> None:
        # scikit-learn reads the defaults from this signature, and the trainer's differs.
        super().__init__(
            hidden_sizes,
            trainer=trainer,
            transfer=transfer,
            epochs=epochs,
            validation_share=validation_share,
            train_params=train_params,
            random_state=random_state,
        )
        self.class_weight = class_weight

    def _network(self, t: Array, share: float) -> Network:
        performance = "mse" if TRAINERS[self.trainer].needs_squares else "crossentropy"
        net = patternnet(self.hidden_sizes, self.trainer, performance)
        net.output.processFcns = []
        if "mu" in net.trainParam.fields():
            net.trainParam.mu = 0.1  # a larger first step can saturate the softmax and lose a class
        training, validation = _split_each_class(t, share)
        net.divideFcn = "divideind"
        net.divideParam = {"trainInd": training, "valInd": validation, "testInd": []}
        return net

    def fit(self, X: Data, y: Data) -> Self:
        """Train on X of shape (samples, features) and labels y of shape (samples,)."""
        x, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        classes, codes = np.unique(labels, return_inverse=True)
        if len(classes) < 2:
            raise ValueError(f"y must hold two classes or more, got one class: {classes.tolist()}.")
        weights = None
        if self.class_weight is not None:
            weights = compute_class_weight(self.class_weight, classes=classes, y=labels)[codes]
            if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
                raise ValueError(
                    "class_weight needs finite weights of 0 or more, and at least one above 0, "
                    f"got {self.class_weight!r}."
                )
        one_hot = np.equal.outer(np.arange(len(classes)), codes).astype(np.float64)
        self._train(x.T, one_hot, weights)
        self.classes_ = classes
        return self

    def predict_proba(self, X: Data) -> Array:
        """Return shape (samples, classes). Each row adds up to 1."""
        return self._outputs(X)

    def predict(self, X: Data) -> Any:
        """Return the likeliest label of each sample, with shape (samples,)."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


def _split_each_class(t: Array, share: float) -> tuple[Indices, Indices]:
    """Draw training and validation samples, so that even the rarest class is trained on."""
    validates = np.zeros(t.shape[1], dtype=bool)
    for members in map(np.flatnonzero, t):
        count = min(round(share * len(members)), len(members) - 1)
        validates[members[randperm(len(members))[:count]]] = True
    return np.flatnonzero(~validates), np.flatnonzero(validates)
