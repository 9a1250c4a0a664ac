"""What becomes of the runs that `compare` finds in its folder.

Runs of another request are refused. Runs of the same request are resumed, unless an earlier
version made them, since a seed may have given other numbers then. If they are all that is asked
for, they are shown as they are. Otherwise they would be pooled with new runs, so a setting keeps
them only if this version repeats the longest of them.
"""

import math

from nnclone.engine.blas import one_blas_thread
from nnclone.errors import warn
from nnclone.network.network import Network
from nnclone.studies import format1
from nnclone.studies.folder import FORMAT, Folder
from nnclone.studies.journal import JOURNAL, NETWORKS, STRATIFICATION, Journal
from nnclone.studies.runs import Study, has_failed
from nnclone.studies.settings import Combination

_ROUNDING = 1e-6  # relative, in a trained network's error


def settle_earlier_runs(
    folder: Folder,
    journal: Journal,
    study: Study,
    settings: list[Combination],
    networks: dict[str, Network],
) -> None:
    """Leave in `journal` only the runs that belong in this study's table."""
    changed = folder.changes()
    if not journal.rows:
        if changed:
            folder.start_again()
        return
    # Fingerprints of different formats always differ, so `format1` compares those.
    if changed and (folder.earlier_format == FORMAT or changed[0] != NETWORKS):
        raise ValueError(
            f"{folder.path} holds runs with other {changed[0]}, which must not be mixed with "
            f"these. {_way_back(folder, changed[0], settings)}Choose another folder with out=, or "
            f"delete {folder.path / JOURNAL} to start again."
        )
    if any(study.score not in run for run in journal.rows.values()):
        recorded = "accuracy" if study.samples.classes else "rmse"
        raise ValueError(
            f"An earlier version of nnclone made runs in {folder.path}, and did not record "
            f"{study.measure.words}. To continue them, pass measure='{recorded}'. For new runs, "
            "choose another folder with out=."
        )
    if not changed:
        return
    stored, x = folder.earlier_request[NETWORKS], study.samples.x
    same = [s for s in settings if stored[s.name] in format1.fingerprints(networks[s.name], x)]
    wanted = [(setting.name, *trial) for setting in settings for trial in study.design.trials()]
    if len(same) == len(settings) and all(key in journal.rows for key in wanted):
        folder.keep_format()
        warn(
            f"An earlier version of nnclone made the runs in {folder.path}. They are shown as they "
            "are, but training them again may give other numbers. For new runs, use another folder."
        )
    else:
        kept = {setting.name for setting in same if _repeats(study, setting, journal)}
        _renew(folder, journal, kept)


def _way_back(folder: Folder, changed: str, settings: list[Combination]) -> str:
    """Name the option that restores an earlier default."""
    if changed == STRATIFICATION and not folder.earlier_request.get(STRATIFICATION):
        return "To continue them, pass stratify=False. "
    is_older = STRATIFICATION not in folder.earlier_request
    if changed == NETWORKS and is_older and any(setting.rescales for setting in settings):
        return "If your call has not changed, pass matlab_scaling=True. "
    return ""


def _repeats(study: Study, setting: Combination, journal: Journal) -> bool:
    """Tell whether the longest of a setting's runs comes out the same today."""
    runs = [run for run in journal.rows.values() if run["setting"] == setting.name]
    if not runs:
        return True
    earlier = max(runs, key=lambda run: run.get("epochs", 0))
    with one_blas_thread():
        again = study.run(setting, earlier["seed"], earlier["fold"])
    if has_failed(again) or again.get("epochs") != earlier.get("epochs"):
        return False
    return math.isclose(again["train_mse"], earlier["train_mse"], rel_tol=_ROUNDING)


def _renew(folder: Folder, journal: Journal, kept: set[str]) -> None:
    """Go on with the runs of the `kept` settings. After a crash at any step, none is lost."""
    dropped = sorted({run["setting"] for run in journal.rows.values()} - kept)
    place = folder.copy_aside()
    journal.keep_only(kept)
    folder.start_again()
    folder.clear(except_for=JOURNAL)
    outcome = (
        f"These settings now give other numbers, so they are run again: {'; '.join(dropped)}."
        if dropped
        else "One run of each setting was repeated and gave the same numbers, so all are kept."
    )
    warn(
        f"An earlier version of nnclone made the runs in {folder.path}. {outcome} "
        f"A complete copy of the earlier study is in {place}."
    )
