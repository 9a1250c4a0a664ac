"""Real GNU Octave, for the tests of what we write for it."""

import shutil
import subprocess

import pytest

_PROGRAM = shutil.which("octave-cli") or shutil.which("octave")
needs_octave = pytest.mark.skipif(not _PROGRAM, reason="GNU Octave is not installed")


def run_octave(code, folder):
    (folder / "commands.m").write_text(code, encoding="utf-8")
    done = subprocess.run(
        [_PROGRAM, "--norc", "--quiet", "commands.m"], cwd=folder, capture_output=True, timeout=120
    )
    assert done.returncode == 0, done.stderr.decode(errors="replace")
