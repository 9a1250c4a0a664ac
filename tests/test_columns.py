import numpy as np
import pytest

from nnclone import Struct, configure, feedforwardnet, iris_dataset, load, save, train
from nnclone.network.columns import (
    InputColumn,
    TrainingColumns,
    attach_columns,
    columns_of,
    row_names,
)
from nnclone.network.network import state_of

X, T = iris_dataset()
INPUTS = (InputColumn("长度 (cm)", (), 4.3, 7.9), InputColumn("", ("sand", 2.0, "2.5")))
INPUT_NAMES = ["长度 (cm)", " = sand", " = 2", " = 2.5"]


def network(targets=T):
    return configure(feedforwardnet(2), X, targets)


@pytest.mark.parametrize(
    ("columns", "outputs"),
    [
        (TrainingColumns(INPUTS, ("a", "b", "c")), ["a", "b", "c"]),
        (TrainingColumns(INPUTS, ("kind",), (1.0, 2.5, "other")), ["1", "2.5", "other"]),
        (TrainingColumns(INPUTS, ("ill",), ("no", "yes")), ["yes"]),
    ],
)
def test_columns_survive_training_and_a_file(columns, outputs, tmp_path):
    t = T[: len(outputs)]
    net = network(t)
    net.userdata.note = "mine"
    attach_columns(state_of(net), columns)
    net.trainParam.epochs = 1
    save(tmp_path / "model.mat", net=train(net, X, t))
    loaded = load(tmp_path / "model.mat").net
    assert columns_of(state_of(loaded)) == columns
    assert row_names(state_of(loaded)) == (INPUT_NAMES, outputs)
    assert loaded.userdata.note == "mine"


def test_columns_that_no_longer_fit_are_not_used():
    net = network()
    attach_columns(state_of(net), TrainingColumns(INPUTS, ("a", "b", "c")))
    smaller = state_of(configure(net, X[:2], T))
    assert columns_of(smaller) is None
    assert row_names(smaller) == (["x1", "x2"], ["y1", "y2", "y3"])
    with pytest.raises(ValueError, match="4 inputs and 1 outputs, but the network has 4 and 3"):
        attach_columns(state_of(net), TrainingColumns(INPUTS, ("a",)))


@pytest.mark.parametrize("userdata", [np.eye(2), "text", Struct(columns=3), Struct()])
def test_other_userdata_is_no_description(userdata):
    net = network()
    net.userdata = userdata
    assert columns_of(state_of(net)) is None


def test_userdata_that_is_no_struct_is_not_overwritten():
    net = network()
    net.userdata = "mine"
    with pytest.raises(ValueError, match="must be a struct"):
        attach_columns(state_of(net), TrainingColumns(INPUTS, ("a", "b", "c")))
    assert net.userdata == "mine"
