"""Prediction for tables, by the names of their columns, in Python and with `nnclone sim`."""

import io
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import nnclone as nn
from nnclone.cli import main
from nnclone.network.columns import attach_columns
from nnclone.network.network import state_of
from nnclone.studies.predicting import predict
from nnclone.studies.selection import read_samples

pytestmark = pytest.mark.filterwarnings("ignore:Samples|.*names were changed")

X, T = nn.iris_dataset()
NAMES = ["sepal (cm)", "t", "T", "瓣宽"]
KINDS = np.array(["=p", "q", "r"])[T.argmax(axis=0)]
IRIS = pd.DataFrame(X.T, columns=NAMES).assign(kind=KINDS)
BODY, FAT = nn.bodyfat_dataset()


def described(samples, t):
    net = nn.newff(samples.x, t, 3)
    attach_columns(state_of(net), samples.columns)
    return net


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def classifier():
    net = nn.train(described(read_samples(IRIS, "kind"), T), X, T)
    nn.save("model.mat", net=net)
    return net


@pytest.fixture
def sim(capsys):
    def run(table, *flags):
        if table is not None:
            text = table if isinstance(table, str) else table.to_csv(index=False)
            Path("new.csv").write_text(text, "utf-8")
        capsys.readouterr()
        status = main(["sim", "model.mat", "new.csv", *flags])
        out, error = capsys.readouterr()
        return error if status else pd.read_csv(io.StringIO(out), dtype={"id": str})

    return run


def test_a_file_a_table_and_a_frame_give_the_same_samples_and_predictions(classifier):
    IRIS.iloc[:, ::-1].to_csv("new.csv", index=False)
    frame = IRIS.iloc[:, ::-1].set_axis(range(500, 650))
    for table in ("new.csv", nn.readtable("new.csv"), frame):
        samples = read_samples(table, "kind", inputs=NAMES)
        assert np.array_equal(samples.x, X) and list(samples.t) == list(KINDS)
        assert samples.columns.inputs[0] == ("sepal (cm)", (), 4.3, 7.9)
        result = predict(classifier, table)
        assert np.array_equal(np.ravel(result["score_q"]), classifier(X)[1])
        labels = np.array(["=p", "q", "r"])[classifier(X).argmax(axis=0)]
        assert list(result["predicted_kind"]) == list(labels)
    assert list(result.index) == list(frame.index) and list(frame) == ["kind", *NAMES[::-1]]


def test_python_errors_name_keywords_and_positions_count_from_zero():
    with pytest.raises(ValueError, match=r"ignore='kind', or .* categorical='kind'"):
        read_samples(IRIS, 0)
    with pytest.raises(ValueError, match="drop_missing=True"):
        read_samples(IRIS.replace(7.9, np.nan), "kind")
    with pytest.raises(TypeError, match="a Table or a DataFrame"):
        read_samples(X, 0)
    assert read_samples(IRIS, -1, inputs=[2, "t"]).columns.input_names() == ["T", "t"]


@pytest.mark.parametrize(
    ("word", "message"), [("Q", "two categories"), ("ｑ.", "two categories"), ("w", "one sample")]
)
def test_a_misspelt_category_is_pointed_out(word, message):
    with pytest.warns(nn.NnWarning, match=message):
        read_samples(IRIS.assign(kind=[word, *KINDS[1:]]), "T", categorical="kind")


def test_ids_stay_as_they_are_and_labels_are_no_formulas(classifier, sim):
    ids = ["007", "110101199003071234", "12"]
    result = sim(IRIS[:3].iloc[:, 3::-1].assign(id=ids))
    assert list(result.id) == ids and set(result.predicted_kind) == {"'=p"}
    np.testing.assert_allclose(result.score_r, classifier(X[:, :3])[2])


def test_a_missing_column_is_refused_and_another_name_can_stand_for_it(classifier, sim):
    assert "needs: 't'." in sim(IRIS.drop(columns="t"))
    assert "has no header" in sim(IRIS.to_csv(index=False, header=False))
    assert "2 columns that are called 't'" in sim(IRIS.rename(columns={"kind": "t"}))
    renamed = IRIS.rename(columns={"t": "width"})
    for flags in ("width", "T,width,瓣宽,1"):
        np.testing.assert_allclose(sim(renamed, "--inputs", flags).score_q, classifier(X)[1])


def test_doubtful_rows_are_marked_and_keep_their_place(sim):
    samples = read_samples(IRIS, "T", inputs=["t", "kind"], categorical="kind")
    net = described(samples, samples.t)
    nn.save("model.mat", net=net)
    result = sim("id,kind,t\na,q,3\nb,s,3\nc,r,\n,,\nd,r,45\n")
    expected = net(np.array([[3, 0, 1, 0], [45, 0, 0, 1]]).T)[0]
    np.testing.assert_allclose(result.predicted_T, [expected[0], *[np.nan] * 3, expected[1]])
    assert list(result.note.fillna("")) == [
        "",
        "kind 's' was not in the training data",
        "t is missing",
        "t is missing; kind is missing",
        "t is outside the training range (2 to 4.4)",
    ]
    with pytest.warns(nn.NnWarning, match=r"does not know the kind 's'.*It knows =p, q, r"):
        predict(net, "new.csv")


@pytest.mark.filterwarnings("always:.*holds scaling")
def test_the_manuals_hand_scaled_model(sim, capsys):
    script = Path(__file__).parent.parent / "docs" / "examples" / "spreadsheet_regression.py"
    names = runpy.run_path(str(script))
    rows = pd.DataFrame(names["P_test"].T).to_csv(index=False, header=False)
    flags = ["--input-ps", "ps_input", "--output-ps", "ps_output"]
    for table in (rows, rows.splitlines()[0]):
        error = sim(table)
        assert "not on the network's scale: x1 is" in error and " ".join(flags) in error
    np.testing.assert_allclose(sim(rows, *flags).y1, np.ravel(names["T_sim"]), rtol=1e-12)
    assert "swapped" in sim(rows, "--input-ps", "ps_output")
    assert "Did you mean 'ps_input'" in sim(rows, "--input-ps", "ps_inpt")
    assert main(["sim", "model.mat", "new.csv", *flags[:2]]) == 0
    assert "add --output-ps ps_output" in capsys.readouterr().err
    assert main(["export", "model.mat", "fat.py", *flags]) == 0
    exported = runpy.run_path("fat.py")["fat"](names["P_test"])
    np.testing.assert_allclose(np.ravel(exported), np.ravel(names["T_sim"]), rtol=1e-12)


def test_several_scalings_apply_in_order():
    [standard, first] = nn.mapstd(BODY)
    [components, second] = nn.processpca(standard, 0.02)
    net = nn.newff(components, FAT, 2)
    result = predict(net, pd.DataFrame(BODY.T), input_ps=[first, second])
    np.testing.assert_allclose(result.y1, net(components)[0], atol=1e-9)


@pytest.mark.parametrize(
    ("x", "is_refused"),
    [
        (BODY * np.where(np.arange(13) == 1, 453.6, 1)[:, None], True),  # grams for pounds
        (nn.mapminmax(BODY, 0, 1)[0][:, :2], True),  # scaled for a network that takes raw values
        (BODY[:, :3] * 1.5, False),
        (BODY[:, [38]] * np.where(np.arange(13) == 1, 10, 1)[:, None], False),
        (BODY * np.where(np.arange(252) < 12, 50, 1), False),
    ],
)
def test_a_wrong_scale_is_refused_but_outliers_are_not(x, is_refused):
    net, table = nn.newff(BODY, FAT, 2), pd.DataFrame(x.T)
    if is_refused:
        with pytest.raises(ValueError, match=r"not on the network's scale.*x2.*extrapolate=True"):
            predict(net, table)
    assert np.array_equal(predict(net, table, extrapolate=is_refused).y1, net(x)[0])


def test_without_a_header_columns_keep_the_order_of_the_training_file():
    IRIS.to_csv("old.csv", index=False, header=False)
    net = described(read_samples("old.csv", 4, inputs=[2, 0]), T)
    for table, inputs in ((pd.DataFrame(X[[0, 2]].T), None), ("old.csv", [2, 0])):
        scores = predict(net, table, inputs=inputs)["score_q"]
        assert np.array_equal(np.ravel(scores), net(X[[2, 0]])[1])


def test_a_network_with_delays_is_refused():
    series = nn.con2seq(X[:1])
    net = nn.configure(nn.timedelaynet([1, 2], 2), series, series)
    with pytest.raises(ValueError, match="has delays"):
        predict(net, pd.DataFrame(X[0]))
