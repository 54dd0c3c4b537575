"""`clfmetrics report` on files that other tools saved, and on real predictions."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import metrics as peer

from clfmetrics._cli import main


@pytest.fixture
def report(capsys):
    def metrics_by_model(path, *flags):
        status = main(["report", str(path), "--format", "json", *flags])
        out, err = capsys.readouterr()
        assert status == 0, err
        return {name: model["metrics"] for name, model in json.loads(out)["models"].items()}

    return metrics_by_model


def close(value):
    return pytest.approx(value, rel=0, abs=1e-12)


def test_every_shared_file_gives_the_same_auc(shared, report):
    folder = shared / "files"
    index = json.loads((folder / "index.json").read_text())
    assert {f["name"] for f in index["files"]} | {"index.json"} == {
        p.name for p in folder.iterdir()
    }
    for file in index["files"]:
        named = ["--truth", file["truth"], "--score", file["score"]]
        for flags in (named, []):
            found = report(folder / file["name"], "--positive", file["positive"], *flags)
            assert found[file["score"]]["roc_auc"] == close(index["roc_auc"]), file["name"]


def as_json(**options):
    return lambda data, path: data.to_json(path, double_precision=15, **options)


WRITERS = {
    "to_csv": lambda data, path: data.to_csv(path),
    "gzip": lambda data, path: data.to_csv(path, compression="gzip"),
    "german": lambda data, path: data.to_csv(path, sep=";", decimal=",", encoding="cp1252"),
    "utf-16": lambda data, path: data.to_csv(path, sep="\t", encoding="utf-16"),
    "unnamed index": lambda data, path: data.to_csv(path, sep=" ", index_label=False, quoting=2),
    "to_string": lambda data, path: data.to_string(path, float_format=str),
    "lines": as_json(orient="records", lines=True),
    **{o: as_json(orient=o) for o in ("columns", "records", "index", "split", "table")},
    "polars csv": lambda data, path: pl.DataFrame(data.to_dict("list")).write_csv(path),
    "polars json": lambda data, path: pl.DataFrame(data.to_dict("list")).write_json(path),
    "polars ndjson": lambda data, path: pl.DataFrame(data.to_dict("list")).write_ndjson(path),
}
HEADERLESS = {
    "savetxt": lambda data, path: np.savetxt(path, data.to_numpy()),
    "savetxt csv": lambda data, path: np.savetxt(path, data.to_numpy(), delimiter=","),
    "values": as_json(orient="values"),
}


@pytest.mark.parametrize("way", [*WRITERS, *HEADERLESS])
def test_real_predictions_as_each_tool_saves_them(way, shared, tmp_path, report):
    data = pd.read_csv(shared / "data" / "sms_spam.csv").head(1500)
    data = pd.DataFrame({"label": (data["label"] == "spam") * 1.0, "score": data["score_lr"]})
    {**WRITERS, **HEADERLESS}[way](data, tmp_path / "saved")
    (found,) = report(tmp_path / "saved").values()
    assert found["roc_auc"] == close(peer.roc_auc_score(data["label"], data["score"]))


def test_two_models(shared, report):
    expected = json.loads((shared / "data" / "expected.json").read_text())["sms_spam.csv"]
    found = report(
        shared / "data" / "sms_spam.csv", "--positive", "spam", "--groups", "length_band"
    )
    assert list(found) == ["score_nb", "score_lr"]
    for name, metrics in found.items():
        for metric in ("roc_auc", "average_precision"):
            assert metrics[metric] == close(expected[name][metric])
        for metric in ("precision", "recall", "f1"):
            assert metrics[metric] == close(expected[name]["at_0.5"][metric])


@pytest.mark.parametrize(
    ("name", "flags"),
    [("banking77.csv", []), ("digits.csv", []), ("digits.csv", ["--probabilities", "p_"])],
)
def test_many_classes(name, flags, shared, shared_csv, report):
    data = shared_csv(name)
    pair = data["label"], data["predicted"]
    (found,) = report(shared / "data" / name, *flags).values()
    assert found["accuracy"] == close(peer.accuracy_score(*pair))
    assert found["macro_f1"] == close(peer.f1_score(*pair, average="macro"))
    assert found["mcc"] == close(peer.matthews_corrcoef(*pair))
