"""Running a translation as a newly started MATLAB would run its script."""

import builtins
import contextlib
import threading
import traceback
import warnings
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from nnclone.errors import NnWarning, nntwarn, notice
from nnclone.matlab.base.session import fresh_session
from nnclone.matlab.values import to_value
from nnclone.scripts.reading import ScriptError
from nnclone.stream import private_stream
from nnclone.structs import Struct
from nnclone.translator import Module, Translation

# The working folder, the printed output and pyplot belong to the whole process.
ONE_AT_A_TIME = threading.RLock()
_MOST_CALLERS = 5


@contextlib.contextmanager
def fresh_matlab(folder: Path, seed: int) -> Iterator[None]:
    """Run a block in a folder, with a random stream and settings that end with it."""
    with warnings.catch_warnings(record=True, action="always") as heard:
        notice("Notices are on.")
    try:
        quiet = np.errstate(all="ignore")  # 0/0 is NaN in MATLAB, without a word
        with contextlib.chdir(folder), private_stream(seed), fresh_session(), quiet:
            yield
    finally:
        nntwarn("on" if heard else "off")  # the script may have switched them


class CompiledScript:
    """A translation whose modules come from memory, and whose errors name the lines of .m files."""

    def __init__(self, translation: Translation) -> None:
        self._script = translation.script
        self._siblings = {module.name: module for module in translation.modules[1:]}
        self._by_filename = {_filename(module): module for module in translation.modules}
        self._loaded: dict[str, ModuleType] = {}
        self._main = ModuleType("__main__")

    def run(self) -> Struct:
        """Run the script to its end, and return its variables."""
        try:
            with self._notices_by_line():
                self._execute(self._script, self._main)
        except SystemExit as end:
            if end.code:
                error = ScriptError(
                    f"{self._places(end)[-1]}: the script quit with status {end.code}."
                )
                error.status = end.code if isinstance(end.code, int) else 1
                raise error from None
        except KeyboardInterrupt as interrupt:
            interrupt.add_note(f"The script was at {self._places(interrupt)[-1]}.")
            raise
        except Exception as error:
            raise ScriptError(self._explained(error)) from error
        values = {name: vars(self._main).get(own) for own, name in self._script.variables.items()}
        return Struct({name: to_value(v) for name, v in values.items() if v is not None})

    def _execute(self, module: Module, into: ModuleType) -> None:
        vars(into)["__builtins__"] = vars(builtins) | {"__import__": self._import}
        vars(into)["__file__"] = str(module.source.with_name(f"{module.name}.py"))
        exec(compile(module.text, _filename(module), "exec"), vars(into))

    def _import(self, name: str, *more: Any, **options: Any) -> ModuleType:
        if name not in self._siblings:
            return builtins.__import__(name, *more, **options)
        if name not in self._loaded:
            self._loaded[name] = ModuleType(name)
            self._execute(self._siblings[name], self._loaded[name])
        return self._loaded[name]

    def _origin(self, filename: str, line: int | None) -> tuple[Path, int] | None:
        """Return the .m file and the line that a line of Python came from."""
        module = self._by_filename.get(filename)
        return module.origins[line - 1] if module and line else None

    def _places(self, error: BaseException) -> list[str]:
        """Return the lines that were running, as ``file.m:12``, the innermost last."""
        frames = traceback.walk_tb(error.__traceback__)
        origins = [self._origin(frame.f_code.co_filename, line) for frame, line in frames]
        places = [f"{path.name}:{line}" for path, line in filter(None, origins)]
        return places or [self._script.source.name]

    def _explained(self, error: Exception) -> str:
        *callers, place = self._places(error)
        reason = str(error) or type(error).__name__
        if isinstance(error, NameError) and error.name:
            name = self._script.variables.get(error.name, error.name)
            reason = f"The variable {name} has no value here."
        elif isinstance(error, RecursionError):
            reason = "The function calls itself too many times."
        notes = getattr(error, "__notes__", [])
        calls = [f"  called from {caller}" for caller in dict.fromkeys(reversed(callers))]
        return "\n".join([" ".join([f"{place}: {reason}", *notes]), *calls[:_MOST_CALLERS]])

    @contextlib.contextmanager
    def _notices_by_line(self) -> Iterator[None]:
        """Give each notice once, at the line of the .m file."""
        given: set[str] = set()

        def show(message: Any, category: Any, filename: str, lineno: int, *_: Any) -> None:
            if issubclass(category, NnWarning) and str(message) in given:
                return
            given.add(str(message))
            path, line = self._origin(filename, lineno) or (filename, lineno)
            usual(message, category, str(path), line, None, "")

        with warnings.catch_warnings():
            usual = warnings.showwarning
            warnings.showwarning = show  # type: ignore[assignment]
            yield


def _filename(module: Module) -> str:
    return f"<port of {module.source}>"
