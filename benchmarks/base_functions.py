"""The time of one call of the base functions that loops use, beside Octave's.

Run ``python -m benchmarks.base_functions``. Both sides time a loop of the same call by the
processor's clock, and take the best of three. The target is twice Octave's speed on single numbers.
"""

import shutil
import subprocess
import sys
import time
import timeit

import numpy as np

from nnclone.matlab import base

# Each call is spelled alike in both languages. x is a number, v a row of 20, and A is 20x20.
ON_NUMBERS = (
    "abs(x); floor(x); round(x); sqrt(x); exp(x); mod(x, 3); max(x, 0); min(x, 1); sum(x); "
    "rand(); randn(); randi(9); size(A, 1); length(v); numel(v); isempty(v); isnan(x)"
)
ON_ARRAYS = (
    "abs(v); exp(v); round(v); sum(v); sum(A, 2); mean(v); std(v); max(v); max(v, 0); min(A); "
    "sort(v); find(v); any(v); cumsum(v); norm(v); zeros(1, 20); rand(1, 20); randperm(20); "
    "reshape(v, 4, 5); repmat(v, 3, 1); num2str(x); sprintf('%d %f', 3, x)"
)


def our_seconds(calls: list[str], count: int) -> list[float]:
    values = {"x": np.float64(2.5), "v": base.rand(1, 20), "A": base.rand(20)}
    names = {name: getattr(base, name) for name in base.__all__} | values
    timers = (timeit.Timer(call, timer=time.process_time, globals=names) for call in calls)
    return [min(timer.repeat(3, count)) / count for timer in timers]


def octave_seconds(calls: list[str], count: int) -> list[float]:
    program = shutil.which("octave-cli") or sys.exit("This benchmark needs GNU Octave.")
    loops = (
        f"for r = 1:3, t = cputime; for k = 1:{count}, y = {call}; end; s(r) = cputime - t; end; "
        f"disp(min(s) / {count});"
        for call in calls
    )
    code = "x = 2.5; v = rand(1, 20); A = rand(20); " + " ".join(loops)
    command = [program, "--norc", "--quiet", "--eval", code]
    return list(map(float, subprocess.run(command, capture_output=True, check=True).stdout.split()))


def main(count: int = 5000) -> None:
    print(f"{'microseconds':<24}{'nnclone':>9}{'Octave':>9}{'ratio':>7}")
    for group in (ON_NUMBERS, ON_ARRAYS):
        calls = group.split("; ")
        times = zip(calls, our_seconds(calls, count), octave_seconds(calls, count), strict=True)
        for call, ours, theirs in times:
            print(f"{call:<24}{ours * 1e6:9.2f}{theirs * 1e6:9.2f}{theirs / ours:7.1f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
