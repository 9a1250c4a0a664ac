"""Variables keep their size and class through `load` and `save`."""

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from mat_bytes import HEADER, array, compressed, element
from octave import needs_octave, run_octave
from records import FOLDER

from nnclone import Struct, load, save
from nnclone.cell import Cell
from nnclone.files.mat import level5_reader
from nnclone.files.mat.elements import cell
from nnclone.structs import CharMatrix, StructArray

PEOPLE = np.array([[("a", 1.0), ("b", 2.0)], [("c", 3.0), ("d", 4.0)]], "O,O")
VARIABLES = {
    "mask": np.array([[True, False, True]]),
    "image": np.uint8([[200, 100], [0, 255]]),
    "big": np.int64([[2**53 + 1, -1]]),
    "single": np.float32([[0.1, np.nan]]),
    "wave": np.complex64([[1 + 0.1j]]),
    "sparse": scipy.sparse.csc_array([[0.0, 2.0], [3.0, 0.0]]),
    "links": scipy.sparse.csc_array([[False, True], [False, False]]),
    "rows": np.array(["one  ", "three"]),
    "grid": cell([np.int16([[n]]) for n in range(6)], (2, 3)),
    "column": cell(["a", "b"], (2, 1)),
    "cube": cell(list("abcdefgh"), (2, 2, 2)),
    "nothing": cell([], (0, 3)),
    "people": PEOPLE,
    "nobody": PEOPLE[:0],
}


@pytest.fixture
def theirs(tmp_path):
    scipy.io.savemat(tmp_path / "theirs.mat", VARIABLES)
    return tmp_path / "theirs.mat"


def as_scipy_reads(path):
    listed = scipy.io.whosmat(path, chars_as_strings=False)
    values = scipy.io.loadmat(path, spmatrix=False)
    return [(*facts, repr(values[facts[0]])) for facts in listed if facts[0] != "nnclone_format"]


def test_types_from_load(theirs):
    ws = load(theirs)
    assert np.arange(3)[ws.mask[0]].tolist() == [0, 2] and ws.links.dtype == bool
    assert (ws.image + ws.image).tolist() == [[400, 200], [0, 510]]  # uint8 would wrap round
    for values in (ws.image, ws.single, ws.sparse, ws.grid[0, 0]):
        assert type(values) is np.ndarray and values.dtype == np.float64 and values.flags.writeable
    assert (type(ws.rows), ws.rows) == (CharMatrix, ["one  ", "three"])
    assert (type(ws.grid), ws.grid[1, 0], ws.grid[0][2], ws.column.shape) == (Cell, 3, 2, (2, 1))
    assert (type(ws.people), ws.people[1, 0].f0) == (StructArray, "c")
    assert (ws.nobody.fieldnames, ws.cube[1][0][1]) == (["f0", "f1"], "f")


@pytest.mark.parametrize("how", [lambda ws: ws, vars], ids=["copied", "encoded"])
def test_size_class_and_values_are_kept(theirs, how):
    before = as_scipy_reads(theirs)
    for _ in range(2):
        save(theirs, how(load(theirs)))
        assert as_scipy_reads(theirs) == before
        assert load(theirs).image.dtype == np.float64
    assert scipy.io.whosmat(theirs)[-1][0] == "nnclone_format"


def test_size_and_class_are_kept_from_a_v73_file(theirs, tmp_path):
    matio = pytest.importorskip("matio")
    values = {name: value for name, value in matio.load_from_mat(theirs).items() if name[0] != "_"}
    del values["nobody"], values["wave"]  # mat-io cannot write these as they are
    matio.save_to_mat(str(tmp_path / "new.mat"), values, version="v7.3")
    save(tmp_path / "ours", load(tmp_path / "new.mat"))
    expected = [facts[:3] for facts in as_scipy_reads(theirs) if facts[0] in values]
    assert sorted(facts[:3] for facts in as_scipy_reads(tmp_path / "ours.mat")) == sorted(expected)


def test_class_is_kept_only_where_it_holds_the_values(theirs):
    ws, other = load(theirs), load(theirs)
    other.image[0, 0], other.single[0, 0] = 256, 0.1
    save(theirs, part=ws.image[:1].T, result=ws.image * 1, over=other.image, fine=other.single)
    classes = [facts[2] for facts in as_scipy_reads(theirs)]
    assert classes == ["uint8", "double", "double", "double"]
    assert (load(theirs).over[0, 0], load(theirs).fine[0, 0]) == (256, 0.1)


def test_changes_inside_cells_and_structs_are_saved(theirs):
    ws = load(theirs)
    ws.grid[1, 2][0, 0], ws.rows[0], ws.people[0, 1].extra = 9, "seventeen", "new"
    ws.column, ws.cube[0, 0, 0] = ws.column.T, "z"
    save(theirs, ws)
    ws = load(theirs)
    assert (ws.grid[1, 2], ws.rows, ws.column.shape) == (9, ["seventeen", "three    "], (1, 2))
    assert (ws.people[0, 1].extra, ws.people[0, 0].extra.shape) == ("new", (0, 0))
    assert ws.cube[0, 0, 0] == "z"


def test_cell_of_numbers_and_smallest_arrays_keep_their_types(tmp_path):
    variables = {"c": Cell([1, 2.5]), "r": CharMatrix(["a"]), "s": StructArray([Struct(a=1)])}
    save(tmp_path / "a", variables)
    assert [facts[2] for facts in as_scipy_reads(tmp_path / "a.mat")] == ["cell", "char", "struct"]
    for name, value in load(tmp_path / "a").items():
        assert (type(value), repr(value)) == (type(variables[name]), repr(variables[name]))


def test_large_sparse_matrix_stays_sparse(tmp_path):
    graph = scipy.sparse.csc_array(([1.5, 2.5], ([0, 10**7 - 1], [3, 999])), (10**7, 1000))
    scipy.io.savemat(tmp_path / "a.mat", {"graph": graph, "x": 1})
    save(tmp_path / "b", load(tmp_path / "a"), small=scipy.sparse.eye_array(2, dtype=int))
    ws = load(tmp_path / "b")
    for same in (ws.graph, scipy.io.loadmat(tmp_path / "b.mat", spmatrix=False)["graph"]):
        assert same.shape == graph.shape and not (same != graph).nnz
    assert ws.x == 1 and ws.small.toarray().tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("pack", [bytes, compressed])
def test_longest_name_of_todays_matlab(pack, tmp_path):
    name = "n" * 2048
    (tmp_path / "a.mat").write_bytes(HEADER + pack(array(6, (1, 1), element(2, b"\7"), name)))
    save(tmp_path / "a", load(tmp_path / "a"))
    assert vars(load(tmp_path / "a")) == {name: 7}


def test_entries_that_start_alike_are_parsed_once(tmp_path, monkeypatch):
    kinds = [np.float64, np.float32, np.uint8, np.int16, np.bool_]
    entries = [
        np.full(size, n, kind) for n in range(50) for kind in kinds for size in ((1, 1), (2, 3))
    ]
    entries += [np.arange(6.0).reshape(2, 3), "ab", "cd", "abcdef", "abcdeé"]
    scipy.io.savemat(tmp_path / "a.mat", {"c": cell(entries)})
    parsed, header = [], level5_reader.Parts.header
    monkeypatch.setattr(level5_reader.Parts, "header", lambda p: parsed.append(1) or header(p))
    loaded = load(tmp_path / "a").c
    assert all(np.array_equal(*pair) for pair in zip(loaded, entries, strict=True))
    assert len(parsed) < 10


@needs_octave
@pytest.mark.parametrize("shared", [False, True], ids=["SciPy's file", "Octave's file"])
def test_octave_finds_no_difference(theirs, shared, tmp_path):
    if shared:
        theirs = FOLDER.parents[1] / "tables" / "octave_workspace.mat"
        if not theirs.exists():
            pytest.skip(f"there is no file {theirs}")
    ws = load(theirs)
    save(tmp_path / "copied", ws)
    save(tmp_path / "encoded", **vars(ws))
    run_octave(
        f"""theirs = load('{theirs}');
        for file = {{'copied.mat', 'encoded.mat'}}
          ours = load(file{{1}});
          for name = fieldnames(theirs)'
            a = theirs.(name{{1}});  b = ours.(name{{1}});
            assert(isequaln(a, b) && isa(b, class(a)) && issparse(a) == issparse(b), name{{1}});
          end
        end
        """,
        tmp_path,
    )
