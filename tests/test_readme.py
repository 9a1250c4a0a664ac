"""The README's shell commands run as they stand, and give what it says.

tests/test_docs.py runs its Python. The two commands that install are left to .ci/run.
"""

import re
import runpy
import shlex
from pathlib import Path

import pytest

from nnclone.cli import main

README = (Path(__file__).parent.parent / "README.md").read_text(encoding="utf-8")
MATLABS_NUMBER = "26.6393"  # from MathWorks' page on plotperform


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", README, re.M | re.S)


@pytest.fixture(autouse=True)
def folder_with_the_script(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [script] = blocks("matlab")
    Path("bodyfat.m").write_text(script, encoding="utf-8")


def output_of(command, capsys):
    program, *arguments = shlex.split(command)
    if program == "python":
        runpy.run_path(*arguments, run_name="__main__")
    else:
        assert program == "nnclone"
        assert main(arguments) == 0, capsys.readouterr().err
    return capsys.readouterr().out


def test_the_script_and_its_port_print_matlabs_number(capsys):
    run, _, port = (output_of(command, capsys) for command in blocks("sh")[0].splitlines())
    assert run.strip() == port.strip() == MATLABS_NUMBER
    assert f"**{MATLABS_NUMBER}**" in README


def test_the_python_beside_the_script_is_its_port():
    assert main(["port", "bodyfat.m"]) == 0
    code, _, _ = Path("bodyfat.py").read_text(encoding="utf-8").partition("\n# Written by")
    assert code == blocks("python")[0]


@pytest.mark.parametrize(
    "block",
    [block for block in blocks("sh")[1:] if "pip install" not in block],
    ids=lambda block: block.split()[1],
)
def test_commands_run(block, capsys):
    printed = [output_of(command, capsys) for command in block.splitlines()]
    assert "trainlm" in printed[-1]  # each example ends with a report that names its trainer
