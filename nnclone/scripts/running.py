"""`run`: a MATLAB script, from its name to its variables and figures."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, overload

from nnclone.errors import warn
from nnclone.files.atomic import FileName, check_writable
from nnclone.matlab import base
from nnclone.matlab.base.session import fresh_session
from nnclone.matlab.graphics.figures import Desktop, can_show, fresh_desktop, pyplot
from nnclone.scripts.execution import ONE_AT_A_TIME, CompiledScript, fresh_matlab
from nnclone.scripts.reading import (
    ScriptError,
    UnsupportedScriptError,
    refusals_text,
    translation_of,
)
from nnclone.scripts.repeating import repeat
from nnclone.scripts.spread import Spread
from nnclone.structs import Struct
from nnclone.translator import Translation

_DPI = 150


@overload
def run(script: FileName, *, seeds: None = None, **options: Any) -> Struct: ...
@overload
def run(script: FileName, *, seeds: int, **options: Any) -> Spread: ...
def run(  # type: ignore[misc]
    script: FileName,
    *,
    seed: int | None = None,
    figures: FileName | None = None,
    save: FileName | None = None,
    seeds: int | None = None,
    report: str | Sequence[str] = (),
    jobs: int = -1,
) -> Struct | Spread:
    """Run a MATLAB script in its own folder, as a newly started MATLAB would.

    Parameters
    ----------
    script : str or path
        The .m file.
    seed : int, default 0
        The script starts as after ``rng(seed)``. With `seeds`, it is the first seed, by default 1.
    figures : str or path, optional
        Save the figures in this folder. Otherwise they open at the end, or, without a display, go
        to a folder beside the script.
    save : str or path, optional
        Also write what is returned to this .mat file.
    seeds : int, optional
        Run the script under so many seeds, without its printed output and its figures.
    report : list of str
        With `seeds`, the variables to collect, such as ``['accuracy', 'tr.best_perf']``.
    jobs : int, default -1
        With `seeds`, the number of processes. -1 is one for each core.

    Returns
    -------
    Struct
        The script's variables, with MATLAB's values: vectors are 2-D, and positions count from 1.
        With `seeds` it is a `Spread`, which prints as a table and holds ``result['accuracy']``.

    Raises
    ------
    ValueError
        If the script stops at an error, or uses what nnclone lacks. The message names the line.

    Examples
    --------
    >>> from pathlib import Path
    >>> from nnclone import run
    >>> _ = Path('squares.m').write_text('x = (1:3).^2; last = x(end);')
    >>> workspace = run('squares.m')
    >>> print(workspace.x, workspace.last)
    [[1. 4. 9.]] 9.0
    """
    if (seeds is None) != (not report):
        raise ValueError("Give the number of seeds and the variables to report together.")
    if seeds is not None and figures is not None:
        raise ValueError("Figures are not kept under many seeds. Run one seed to see its figures.")
    target = None if save is None else _mat_file(save)
    translation = translation_of(script)
    if translation.refusals:
        raise UnsupportedScriptError(
            f"Nothing was run, because nnclone cannot translate these lines:\n"
            f"{refusals_text(translation)}"
        )
    if seeds is not None:
        spread = repeat(translation, 1 if seed is None else seed, seeds, report, jobs)
        _save(target, spread.variables())
        return spread
    folder = None if figures is None else Path(figures).absolute()
    if folder is not None:
        folder.mkdir(parents=True, exist_ok=True)
    return _run_once(translation, seed or 0, folder, target)


def _mat_file(name: FileName) -> Path:
    """Return where to save, and refuse now what would fail after a long run."""
    path = Path(name).absolute()
    if not path.suffix:
        path = path.with_suffix(".mat")
    if path.suffix.lower() != ".mat":
        raise ValueError(f"The variables go to a .mat file, but {name} has another ending.")
    check_writable(path)
    return path


def _save(target: Path | None, variables: Struct) -> None:
    if target is not None and not vars(variables):
        warn(f"The script left no variables, so {target} was not written.")
    elif target is not None:
        with fresh_session():
            base.save(str(target), **vars(variables))


def _run_once(
    translation: Translation, seed: int, figures: Path | None, target: Path | None
) -> Struct:
    script = translation.script.source
    with ONE_AT_A_TIME, fresh_desktop(windows=figures is None) as desktop:
        try:
            with fresh_matlab(script.parent, seed):
                workspace = CompiledScript(translation).run()
        except ScriptError:
            # The figures so far help to find the fault, but no window may hide the message.
            _deliver(desktop, script, figures, may_open=False)
            raise
        _save(target, workspace)
        _deliver(desktop, script, figures, may_open=True)
    return workspace


def _deliver(desktop: Desktop, script: Path, folder: Path | None, *, may_open: bool) -> None:
    """Open the figures, or else save them and say where."""
    opened = desktop.open_figures()
    if not opened:
        return
    if folder is None and may_open and can_show():
        sys.stdout.flush()
        pyplot().show()
        return
    folder = folder or script.with_name(f"{script.stem}_figures")
    try:
        folder.mkdir(exist_ok=True)
        for figure in opened:
            figure.drawing.savefig(folder / f"{figure.file_stem}.png", dpi=_DPI)
    except (OSError, ValueError) as error:  # the script's own result or error matters more
        warn(f"The figures could not all be saved in {folder}: {error}")
    else:
        count = "1 figure is" if len(opened) == 1 else f"{len(opened)} figures are"
        sys.stdout.flush()
        print(f"{count} saved in {folder}.", file=sys.stderr)
    finally:
        for figure in opened:
            figure.remove()
