"""`fit_network`: from samples to one trained network, with an independent test set."""

from collections.abc import Mapping, Sequence
from typing import Any

from nnclone.arrays import Data, Indices, as_count
from nnclone.engine.blas import one_blas_thread
from nnclone.network.columns import TrainingColumns
from nnclone.network.network import Network
from nnclone.studies.builders import Builder
from nnclone.studies.class_weights import as_class_weights
from nnclone.studies.comparing import run_study, settings_for
from nnclone.studies.design import as_design
from nnclone.studies.measures import as_measure
from nnclone.studies.rehearsal import rehearse
from nnclone.studies.restarts import RESTARTS, best_restart
from nnclone.studies.runs import Study
from nnclone.studies.settings import Axes
from nnclone.studies.sources import as_source
from nnclone.studies.splitting import as_splitter
from nnclone.studies.sweep import check_jobs

_HOLDOUT = 0.15


def fit_network(
    x: Any,
    t: Data = None,
    *,
    restarts: int = RESTARTS,
    seed: int = 1,
    holdout: float | None = None,
    trainers: Any = None,
    hidden: Any = None,
    transfers: Any = None,
    spreads: Any = None,
    params: Mapping[str, Any] | None = None,
    build: Builder | Sequence[str] | Mapping[str, Builder | str] | None = None,
    seeds: int | None = None,
    folds: int | None = None,
    task: str | None = None,
    measure: str | None = None,
    stratify: bool = True,
    groups: Data = None,
    time_order: bool = False,
    class_weight: str | Mapping[Any, float] | None = None,
    divide: bool = True,
    matlab_scaling: bool = False,
    columns: TrainingColumns | None = None,
    jobs: int | None = None,
    progress: bool | None = None,
) -> Network:
    """Train a network from a few starting weights, and keep the best by validation.

    The arguments that are not listed here are those of `compare`. If they give several settings,
    `compare` first chooses one, with `seeds` and `folds`, on the samples that are not held out.

    Parameters
    ----------
    x : array_like, shape (R, Q), or a table
    t : array_like, shape (U, Q) or (Q,), or the table's target columns
    restarts : int
    seed : int
        Decides the split and the starting weights. The random stream of `rng` is not changed.
    holdout : float, default 0.15
        The share or the number of test samples. They have no part in scaling, training, stopping
        or any choice.

    Returns
    -------
    Network
        It takes raw inputs, and also unpacks into ``[net, tr]``. ``tr.trainInd``, ``tr.valInd``
        and ``tr.testInd`` are positions in x, and ``tr.setting`` names the setting.

    Examples
    --------
    >>> x, t = iris_dataset()
    >>> [net, tr] = fit_network(x, t, hidden=4)
    >>> len(tr.trainInd), len(tr.valInd), len(tr.testInd)
    (109, 19, 22)
    """
    check_jobs(jobs)
    seed, restarts = as_count(seed, "seed"), as_count(restarts, "restarts", least=1)
    samples, groups, _ = as_source(x, t, task, groups, columns)
    splitter = as_splitter(samples, stratify, groups, time_order)
    held_out = _HOLDOUT if holdout is None else holdout
    design = as_design(samples.x.shape[1], 1, None, held_out, splitter)
    weights = as_class_weights(class_weight, samples.classes)
    # The test samples choose nothing, so the measure need not be defined on them.
    ranking = as_measure(measure, samples, design._replace(held_out=0))
    study = Study(samples, design, bool(divide), ranking, weights)
    axes = Axes(trainers, hidden, transfers, spreads, params)
    settings = settings_for(study, build, axes, matlab_scaling)
    draw = design.draw(seed, 1)
    if len(settings) > 1:
        inner = _within(study, draw.train, seeds, folds, measure)
        best = run_study(inner, settings, jobs, progress).best
        if best is None:
            raise ValueError("Each setting had a run without a score. compare shows the cause.")
        [winner] = (setting for setting in settings if setting.name == best["setting"])
    elif seeds is None and folds is None:
        [winner] = settings
        with one_blas_thread():
            rehearse(study, settings)
    else:
        raise ValueError(
            "Use seeds= and folds= only to choose among several settings. There is only one "
            "setting here. To try more initial weights, use restarts=."
        )
    return best_restart(study, winner, draw, restarts)


def _within(
    study: Study, chosen: Indices, seeds: int | None, folds: int | None, measure: str | None
) -> Study:
    """Return the comparison that sees only the chosen samples."""
    x, t = study.samples.take(chosen)
    samples = study.samples._replace(x=x, t=t)
    design = as_design(len(chosen), seeds, folds, None, study.design.splitter.of(chosen))
    return study._replace(
        samples=samples, design=design, measure=as_measure(measure, samples, design)
    )
