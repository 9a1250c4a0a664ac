"""No writer replaces a file that its owner has protected, even for an administrator."""

import os

import pytest

from nnclone import genFunction, newff, save, writematrix
from nnclone.cli import main
from nnclone.files.atomic import atomic_write
from nnclone.plots.style import panels


def network():
    return newff([[0, 1]], [2, 1], ["tansig", "purelin"])


def figure():
    return panels("test", size=(1, 1), window=False)[0]


WRITERS = {
    "a.mat": lambda path: save(path, x=1),
    "no_ending.mat": lambda path: save(path.with_suffix(""), x=1),
    "a.csv": lambda path: writematrix([[1, 2, 3]], path),
    "model.m": lambda path: genFunction(network(), path),
    "a.png": lambda path: figure().savefig(path),
    "no_ending.png": lambda path: figure().savefig(path.with_suffix("")),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_protected_file_stays_until_the_protection_goes(tmp_path, name):
    path = tmp_path / name
    path.write_bytes(b"mine")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match="write-protected"):
        WRITERS[name](path)
    assert path.read_bytes() == b"mine" and list(tmp_path.iterdir()) == [path]
    path.chmod(0o644)
    WRITERS[name](path)
    assert path.read_bytes() != b"mine"


def test_sim_leaves_a_protected_file(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    save("net.mat", net=network())
    (tmp_path / "x.csv").write_text("0.1\n0.5\n0.7\n")
    out = tmp_path / "y.csv"
    out.write_text("mine")
    out.chmod(0o444)
    assert main(["sim", "net.mat", "x.csv", "--out", "y.csv"]) == 1
    assert "write-protected" in capsys.readouterr().err and out.read_text() == "mine"


def test_a_file_that_only_others_may_write_is_protected_too(tmp_path, monkeypatch):
    path = tmp_path / "theirs.mat"
    path.write_bytes(b"theirs")
    monkeypatch.setattr(os, "access", lambda name, mode: os.path.isdir(name))
    with pytest.raises(PermissionError, match="write-protected"):
        save(path, x=1)
    assert path.read_bytes() == b"theirs"


def test_a_folder_is_not_replaced(tmp_path):
    with pytest.raises(IsADirectoryError, match="is a folder"), atomic_write(tmp_path):
        pass


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
def test_a_pipe_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(OSError, match="not an ordinary file"), atomic_write(tmp_path / "pipe"):
        pass
    assert (tmp_path / "pipe").is_fifo()
