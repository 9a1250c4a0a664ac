"""The package can be cited, and its help names what a user can set."""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import nnclone
from nnclone.optimize.trainers import TRAINERS

ROOT = Path(__file__).parent.parent


def test_the_command_and_the_citation_give_the_version(tmp_path):
    command = [sys.executable, "-m", "nnclone", "--version"]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert printed == f"nnclone {nnclone.__version__}\n"
    citation = (ROOT / "CITATION.cff").read_text(encoding="utf-8")
    assert f"version: {nnclone.__version__}" in citation.splitlines()


@pytest.mark.parametrize("name", sorted(set(TRAINERS.entries) & set(nnclone.__all__)))
def test_the_help_of_a_trainer_lists_its_parameters(name):
    listed = re.findall(r"^ *(\w+) : default", getattr(nnclone, name).__doc__, re.M)
    assert listed == list(nnclone.feedforwardnet(2, name).trainParam)


def test_the_help_gives_default_meaning_and_range():
    assert re.search(r"mu : default 0.001\n +\w.*a number above 0", nnclone.trainlm.__doc__)


def test_no_class_name_has_two_meanings():
    sources = (path.read_text(encoding="utf-8") for path in (ROOT / "nnclone").rglob("*.py"))
    names = Counter(name for text in sources for name in re.findall(r"^class (\w+)", text, re.M))
    assert len(names) > 100
    assert [name for name, count in names.items() if count > 1] == []


def test_the_import_loads_only_what_training_needs():
    late = ["nnclone.files", "nnclone.plots", "nnclone.studies", "nnclone.translator", "scipy"]
    code = f"import sys, nnclone; print([name for name in {late} if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
