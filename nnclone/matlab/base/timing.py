"""Timers, and the date."""

import re
import time
from datetime import datetime, timedelta
from typing import Any

import numpy as np

from nnclone.matlab.base.arguments import flat, to_reals, to_scalar, to_whole, unsupported
from nnclone.matlab.base.session import session
from nnclone.matlab.values import AnyArray

__all__ = ["clock", "cputime", "date", "datestr", "etime", "now", "tic", "toc"]

_FIRST_DAY = 367  # MATLAB's number for datetime.min
_MONTHS = "January February March April May June July August September October November December"
_FORMS = {
    0: "dd-mmm-yyyy HH:MM:SS",
    1: "dd-mmm-yyyy",
    13: "HH:MM:SS",
    29: "yyyy-mm-dd",
    30: "yyyymmddTHHMMSS",
    31: "yyyy-mm-dd HH:MM:SS",
}


def tic(*, nargout: int = 1) -> Any:
    """Return a timer for `toc`, or with ``nargout=0`` start the one that a bare `toc` reads."""
    if nargout:
        return np.uint64(time.perf_counter_ns() // 1000)
    session().timer_start = time.perf_counter()
    return None


def toc(timer: Any = None, *, nargout: int = 1) -> Any:
    """Return the seconds since `tic`, or with ``nargout=0`` print them."""
    start = session().timer_start if timer is None else to_scalar(timer, "The timer") / 1e6
    if start is None:
        raise RuntimeError("toc needs an earlier tic without an output: tic(nargout=0) in Python.")
    seconds = time.perf_counter() - start
    if nargout:
        return seconds
    print(f"Elapsed time is {seconds:.6f} seconds.")
    return None


def cputime() -> float:
    """Return the processor's seconds so far."""
    return time.process_time()


def clock() -> AnyArray:
    """Return the year, month, day, hour, minute and second as a row."""
    moment = datetime.now()
    return np.array([[*moment.timetuple()[:5], moment.second + moment.microsecond / 1e6]])


def now() -> float:
    """Return the time as days since the year 0."""
    return (datetime.now() - datetime.min) / timedelta(days=1) + _FIRST_DAY


def _moment(value: Any) -> datetime:
    """Return the time that `now` or `clock` gave."""
    numbers = flat(to_reals(value)).tolist()
    if isinstance(value, str) or len(numbers) not in (1, 6):
        raise unsupported("A time that is neither one date number nor one row of clock")
    if len(numbers) == 1:  # a double holds a date number only to some microseconds
        return datetime.min + timedelta(milliseconds=round((numbers[0] - _FIRST_DAY) * 864e5))
    year, month, day, hours, minutes, seconds = numbers
    return datetime(int(year), int(month), 1) + timedelta(
        day - 1, 3600 * hours + 60 * minutes + seconds
    )


def etime(end: Any, start: Any) -> float:
    """Return the seconds between two rows of `clock`."""
    return (_moment(end) - _moment(start)).total_seconds()


def datestr(when: Any, form: Any = None) -> str:
    """Return a time as text, in a form such as 'yyyy-mm-dd HH:MM:SS'."""
    moment = _moment(when)
    if form is None:
        form = int(moment.time() == datetime.min.time())
    spelled = form if isinstance(form, str) else _FORMS.get(to_whole(form, "The form"))
    month = _MONTHS.split()[moment.month - 1]
    codes = {"yyyy": "%Y", "yy": "%y", "mmmm": month, "mmm": month[:3], "mm": "%m", "dd": "%d"}
    codes |= {"HH": "%H", "hh": "%H", "MM": "%M", "SS": "%S", "ss": "%S", "T": "T"}
    codes["FFF"] = f"{moment.microsecond // 1000:03d}"

    def field(match: re.Match[str]) -> str:
        if match[0] not in codes:
            raise unsupported(f"The field {match[0]!r} of datestr")
        return moment.strftime(codes[match[0]])

    if spelled is None:
        raise unsupported("This numbered form of datestr")
    return re.sub(r"([A-Za-z])\1*", field, spelled)


def date() -> str:
    """Return today's date as text."""
    return datestr(now(), 1)
