"""`compare`: check the request, run what is missing, and write the results."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from nnclone.arrays import Data
from nnclone.engine.blas import one_blas_thread
from nnclone.files.atomic import FileName
from nnclone.network.network import Network
from nnclone.studies.builders import Builder
from nnclone.studies.comparison import FILES, Comparison
from nnclone.studies.design import as_design
from nnclone.studies.earlier_runs import settle_earlier_runs
from nnclone.studies.fingerprint import fingerprint
from nnclone.studies.folder import Folder
from nnclone.studies.journal import JOURNAL, Journal, identity
from nnclone.studies.rehearsal import rehearse
from nnclone.studies.runs import FAILED, Study, has_failed
from nnclone.studies.samples import as_samples
from nnclone.studies.settings import Axes, Combination, cross
from nnclone.studies.sweep import sweep


def compare(
    x: Data,
    t: Data,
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
    divide: bool = True,
    jobs: int | None = None,
    out: FileName | None = None,
    title: str = "",
    progress: bool | None = None,
) -> Comparison:
    """Train every combination of settings under several seeds, and say which ones really differ.

    Under one seed, all settings get the same held-out samples and the same validation split, and
    all trainers the same starting weights. The shared random stream is left alone.

    Parameters
    ----------
    x : array_like, shape (R, Q)
    t : array_like, shape (U, Q), or (Q,) for class labels as text or numbers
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
    seeds : int, default 10, or 1 with `folds`
        The seeds are 1 to this number.
    folds : int
        Cross-validate under each seed, instead of holding samples out once.
    holdout : float, default 0.3
        The share or the number of samples to hold out. With 0, training samples are scored.
    task : {'classify', 'regress'}
        Needed where the targets could be either.
    divide : bool
        False switches off the network's own division of its training samples.
    jobs : int, default 1
        The number of processes; -1 is one per core. ``joblib.parallel_config`` is obeyed.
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
    if jobs is not None and (not hasattr(jobs, "__index__") or jobs == 0):
        raise ValueError(f"jobs must be a whole number from 1, or -1 for all cores, got {jobs!r}.")
    samples = as_samples(x, t, task)
    study = Study(samples, as_design(samples.x.shape[1], seeds, folds, holdout), bool(divide))
    examples = samples.take(study.design.draw(1, 1).train)
    settings = cross(build, Axes(trainers, hidden, transfers, spreads, params), examples)
    with one_blas_thread():  # as in the runs: a design's rounding must not depend on the cores
        networks = rehearse(study, settings)
    with _folder(out, study, networks) as folder:
        journal = Journal(folder)
        if folder:
            settle_earlier_runs(folder, journal, study, settings, networks)
        _run_missing(study, settings, journal, jobs, progress, folder)

        trials = study.design.trials()
        rows = [journal.rows[setting.name, *trial] for setting in settings for trial in trials]
        if all(map(has_failed, rows)):
            raise ValueError(f"All runs failed. The first: {rows[0]['stop'].removeprefix(FAILED)}")
        result = Comparison(study, settings, networks, rows, str(title))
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
        sweep(study, todo, jobs, journal.add, len(wanted) - len(todo), progress)
    except (KeyboardInterrupt, ChildProcessError) as interruption:
        if folder:
            interruption.add_note(f"Finished runs are in {folder.path}: run it again to resume.")
        raise
