"""What users see of a run: MATLAB's console lines, and a progress bar."""

import math
import sys
from typing import Any

from nnclone.optimize.loop import Run

_QUIET_SECONDS = 1.0


def print_epoch(run: Run) -> None:
    """Print MATLAB's line every ``show`` epochs, and at the last one."""
    p = run.trainer.parameters
    if not 0 < p.show < math.inf or (run.epoch % p.show and not run.stop):
        return
    parts = [run.trainer.name.upper(), f"Epoch {run.epoch}/{p.epochs}"]
    if not run.trainer.goes_on_without_performance():
        measure = run.trainer.objective.problem.performance.name.upper()
        parts.append(f"{measure} {run.latest('perf'):g}/{p.goal:g}")
    if "gradient" in run.trainer.common_states:
        parts.append(f"Gradient {run.latest('gradient'):g}/{p.min_grad:g}")
    print(", ".join(parts))


def print_stop(run: Run) -> None:
    print(f"{run.trainer.name.upper()}, {run.stop}")


def is_watched() -> bool:
    """Say whether output goes to a terminal or a notebook, where a progress bar belongs."""
    ipython = sys.modules.get("IPython")
    is_notebook = ipython is not None and hasattr(ipython.get_ipython(), "kernel")
    return is_notebook or bool(sys.stderr and sys.stderr.isatty())


class ProgressBar:
    """Appears once a run has lasted a second."""

    def __init__(self) -> None:
        self._bar: Any = None
        self._due = _QUIET_SECONDS

    def __call__(self, run: Run) -> None:
        if run.seconds < self._due and not (run.stop and self._bar is not None):
            return
        self._due = run.seconds + 0.1
        if self._bar is None:
            from tqdm import tqdm

            epochs = run.trainer.parameters.epochs
            total = epochs if epochs < math.inf else None
            self._bar = tqdm(desc=run.trainer.name, total=total, initial=run.epoch, unit="epoch")
        perf = "" if math.isnan(run.latest("perf")) else f"perf {run.latest('perf'):.3g}"
        status = f"{perf} {run.stop or ''}"
        self._bar.set_postfix_str(status.strip(), refresh=False)
        self._bar.update(run.epoch - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
