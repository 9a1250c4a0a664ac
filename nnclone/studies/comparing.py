"""`compare`: check the request, run what is missing, and write the results."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from nnclone.arrays import Data
from nnclone.engine.blas import one_blas_thread
from nnclone.files.atomic import FileName
from nnclone.network.columns import TrainingColumns
from nnclone.network.network import Network
from nnclone.studies.builders import RESCALING, Builder
from nnclone.studies.class_weights import as_class_weights
from nnclone.studies.comparison import FILES, Comparison
from nnclone.studies.design import as_design
from nnclone.studies.earlier_runs import settle_earlier_runs
from nnclone.studies.fingerprint import fingerprint
from nnclone.studies.folder import Folder
from nnclone.studies.journal import JOURNAL, Journal, identity
from nnclone.studies.measures import as_measure
from nnclone.studies.rehearsal import rehearse
from nnclone.studies.runs import FAILED, Study, has_failed
from nnclone.studies.settings import Axes, Combination, cross
from nnclone.studies.sources import as_source
from nnclone.studies.splitting import as_splitter
from nnclone.studies.sweep import check_jobs, sweep


def compare(
    x: Any,
    t: Data = None,
    *,
    trainers: Any = None,
    hidden: Any = None,
    transfers: Any = None,
    spreads: Any = None,
    params: Mapping[str, Any] | None = None,
    build: Builder | Sequence[str] | Mapping[str, Builder | str] | None = None,
    seeds: int | None = None,
    folds: int | None = None,
    holdout: float | None = None,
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
    out: FileName | None = None,
    title: str = "",
    progress: bool | None = None,
) -> Comparison:
    """Train every combination of settings under several seeds, and test which ones differ.

    Under one seed, all settings get the same held-out samples and the same validation split, and
    all trainers the same starting weights. The random stream of `rng` is not changed.

    Parameters
    ----------
    x : array_like, shape (R, Q)
        Or a table with a sample in each row: a DataFrame, a file, or what `read_samples` gives.
    t : array_like, shape (U, Q), or (Q,) for class labels as text or numbers
        For a table, the name of its target column, or a list of names.
    trainers : list of str, default 'trainlm'
    hidden : list, default 10
        A size or a list of sizes each: ``[4, 9, [10, 5]]`` is three networks.
    transfers : list of str, default 'tansig+purelin'
        For the hidden layers and the output, or one name per layer.
    spreads : list of float
        For radial networks.
    params : dict
        A value or a list of values per field of ``trainParam``, for the trainers that have it.
    build : callable, a list of 'BP', 'RBF', 'GRNN' and 'PNN', or a dict of either by name
        ``build(x, t)`` makes the network from the training samples, in place of `newff`. It is
        also given those of the keywords ``hidden``, ``transfer``, ``spread`` and ``trainer`` that
        it takes. A designed network, such as that of `newrb`, is scored without training.
    seeds : int, default 10
        The seeds are 1 to this number. With more than 10 folds, the default gives about 100 runs.
    folds : int
        Cross-validate under each seed, instead of holding samples out once.
    holdout : float, default 0.3
        The share or the number of samples to hold out. With 0, training samples are scored.
    task : {'classify', 'regress'}
        Needed where the targets could be either.
    measure : str
        What ranks the settings: 'accuracy', 'balanced_accuracy', 'f1' or 'auc' for classes, and
        'rmse', 'mae', 'mape', 'r' or 'r2' for regression. The default is accuracy, balanced
        accuracy for unequal classes, RMSE, or R2 for several targets.
    stratify : bool
        Each class keeps its share in every split.
    groups : array_like, shape (Q,)
        A label per sample, such as its patient. Samples with one label stay together in a split.
    time_order : bool
        The samples are in time order, so each run is tested on later ones than it was given.
    class_weight : 'balanced' or dict
        How much the errors of each class count in training, as in scikit-learn.
    divide : bool
        False switches off the network's own division of its training samples.
    matlab_scaling : bool
        True scales as `newff` does, even if the output function cannot reach the targets.
    columns : TrainingColumns
        The names that the networks carry. For a table, they come from its header.
    jobs : int
        The number of processes; -1 is one per core. By default, all cores are used once the
        work is long enough. ``joblib.parallel_config`` is obeyed.
    out : str or path
        A folder for the tables and plots. Finished runs in it are not run again.
    title : str
        Names the data in tables and plots.
    progress : bool
        By default, a bar shows in a terminal or a notebook.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> x, t = iris_dataset()
    >>> result = compare(x, t, trainers=['trainlm', 'trainscg'], hidden=[4, 9], seeds=5)
    >>> len(result.runs), result.summary[0]['setting']
    (20, 'trainlm, hidden 4')
    """
    check_jobs(jobs)
    samples, groups, table_title = as_source(x, t, task, groups, columns)
    splitter = as_splitter(samples, stratify, groups, time_order)
    design = as_design(samples.x.shape[1], seeds, folds, holdout, splitter)
    weights = as_class_weights(class_weight, samples.classes)
    study = Study(samples, design, bool(divide), as_measure(measure, samples, design), weights)
    axes = Axes(trainers, hidden, transfers, spreads, params)
    settings = settings_for(study, build, axes, matlab_scaling)
    return run_study(study, settings, jobs, progress, out, str(title or table_title))


def settings_for(study: Study, build: Any, axes: Axes, matlab_scaling: bool) -> list[Combination]:
    examples = study.samples.take(study.design.draw(1, 1).train)
    return [
        setting._replace(rescales=setting.builder in RESCALING and not matlab_scaling)
        for setting in cross(build, axes, examples)
    ]


def run_study(
    study: Study,
    settings: list[Combination],
    jobs: int | None,
    progress: bool | None,
    out: FileName | None = None,
    title: str = "",
) -> Comparison:
    with one_blas_thread():  # as in the runs: a design's rounding must not depend on the cores
        networks = rehearse(study, settings)
    with _folder(out, study, networks) as folder:
        journal = Journal(folder)
        if folder:
            settle_earlier_runs(folder, journal, study, settings, networks)
        _run_missing(study, settings, networks, journal, jobs, progress, folder)

        trials = study.design.trials()
        rows = [journal.rows[setting.name, *trial] for setting in settings for trial in trials]
        if all(map(has_failed, rows)):
            raise ValueError(f"All runs failed. The first: {rows[0]['stop'].removeprefix(FAILED)}")
        result = Comparison(study, settings, networks, rows, title)
        if folder:
            folder.publish(result.files(), keep_earlier=len(journal.rows) > len(rows))
    return result


def _folder(
    out: FileName | None, study: Study, networks: dict[str, Network]
) -> AbstractContextManager[Folder | None]:
    if out is None:
        return nullcontext()
    prints = {name: fingerprint(net, study.samples.x) for name, net in networks.items()}
    return Folder(out, "compare", identity(study, prints), (*FILES, JOURNAL))


def _run_missing(
    study: Study,
    settings: list[Combination],
    networks: dict[str, Network],
    journal: Journal,
    jobs: int | None,
    progress: bool | None,
    folder: Folder | None,
) -> None:
    # Seed by seed, so that a busy spell of the machine slows all settings alike.
    wanted = [(setting, *trial) for trial in study.design.trials() for setting in settings]
    todo = [job for job in wanted if (job[0].name, *job[1:]) not in journal.rows]
    if not todo:
        return
    try:
        sweep(study, todo, networks, jobs, journal.add, len(wanted) - len(todo), progress)
    except (KeyboardInterrupt, ChildProcessError) as interruption:
        if folder:
            interruption.add_note(f"Finished runs are in {folder.path}: run it again to resume.")
        raise
