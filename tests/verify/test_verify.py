"""What `verify` returns and writes."""

import csv
import json
import pickle
import threading
import time

import pytest

from clfmetrics import Endpoint, InputError, MetricsWarning, plot, verify
from clfmetrics._verify import results

from .server import classify, honest, http, samples


def written(folder):
    report = json.loads((folder / "report.json").read_text(encoding="utf-8"))
    (model,) = report["models"].values()
    with open(folder / "predictions.csv", newline="", encoding="utf-8-sig") as file:
        return report, model["metrics"], list(csv.DictReader(file))


def test_the_folder(serve, tmp_path, monkeypatch):
    monkeypatch.setattr(results, "plot", plot)
    truth, texts = samples(60)
    server = serve(lambda r: (time.sleep(0.01), honest(r))[1])
    folder = tmp_path / "new" / "folder"
    result = verify(iter(truth), iter(texts), server.url, output=folder, positive="spam")
    report, metrics, rows = written(folder)
    assert (metrics["accuracy"], metrics["precision"], metrics["recall"]) == (4 / 6, 2 / 3, 2 / 3)
    assert [(r["id"], r["truth"], r["predicted"], r["confidence"], r["error"]) for r in rows] == [
        (str(i + 1), truth[i], classify(texts[i]), "0.75", "") for i in range(60)
    ]
    times = sorted(float(row["latency_ms"]) for row in rows)
    assert times[0] >= 9
    expected = {"p50": times[29], "p90": times[53], "p95": times[56], "p99": times[59]}
    assert (
        report["verification"]["latency_ms"] == result.latency_ms == {**expected, "max": times[59]}
    )
    assert (folder / "confusion.png").read_bytes().startswith(b"\x89PNG")
    for page in ("report.html", "report.md"):
        assert "Latency in ms" in (folder / page).read_text(encoding="utf-8")
    assert ",spam," in (folder / "report.csv").read_text(encoding="utf-8")
    assert repr(result) == "<Verification: 60 of 60 samples answered>"
    with pytest.raises(AttributeError):
        result.resumed = 1


def test_what_is_returned_is_read_only_and_can_be_pickled(tmp_path):
    endpoint = pickle.loads(pickle.dumps(Endpoint("http://model.invalid", headers={"A": "b"})))
    result = pickle.loads(pickle.dumps(verify(*samples(6), classify, output=tmp_path)))
    assert (endpoint.headers, result.failures, len(result.latency_ms)) == ({"A": "b"}, {}, 5)
    for mapping in (endpoint.headers, result.failures, result.latency_ms):
        with pytest.raises(TypeError):
            mapping["x"] = 1


def test_percentiles_are_by_nearest_rank():
    assert list(results._percentiles(list(range(200, 0, -1))).values()) == [100, 180, 190, 198, 200]
    assert set(results._percentiles([7]).values()) == {7}


def test_failures_are_listed_and_bound_the_accuracy(serve, tmp_path):
    truth, texts = samples(6)
    bad = http(400, b"<script>alert(1)</script>")
    server = serve(lambda r: bad if r.json["text"] in texts[:2] else honest(r))
    with pytest.warns(MetricsWarning) as warnings:
        result = verify(truth, texts, server.url, output=tmp_path, ids=["=1+1", *"bcdef"])
    assert [str(w.message) for w in warnings] == [
        f"2 of 6 samples have no answer. See {tmp_path / 'predictions.csv'}, "
        "and run again to retry."
    ]
    report, metrics, rows = written(tmp_path)
    reason = "HTTP 400: <script>alert(1)</script>"
    assert report["verification"]["failures"] == [
        {"row": 0, "id": "=1+1", "error": reason},
        {"row": 1, "id": "b", "error": reason},
    ]
    assert (report["n"], metrics["accuracy"], report["verification"]["complete"]) == (4, 0.5, False)
    assert [row["error"] for row in rows] == [reason] * 2 + [""] * 4
    assert not rows[0]["id"].startswith("=")
    assert "right labels is between 0.333 and 0.667" in " ".join(str(result).split())
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "INCOMPLETE" in page
    assert "<script>alert" not in page


@pytest.mark.parametrize(
    ("truth", "answers", "rename", "expected"),
    [
        (["0", "1"], [0, 1.0], None, ("0", "1")),
        ([0, 1], ["0", "1.0"], None, (0, 1)),
        ([0, 1], ["0.000e+00", "1.00"], None, (0, 1)),
        ([False, True], ["false", 1], None, (False, True)),
        (["no", "café"], [" no", "cafe\u0301"], None, ("no", "café")),
        (["1", "01"], ["01", 1], None, ("01", "1")),
        ([0, 1], ["0", "7"], None, (0, 7)),
        (["a", "b"], ["a", 7], None, ("a", "7")),
        (["a", "a"], ["b", "b"], None, ("b", "b")),
        (["a", "b"], [[0.9, 0.1], [0.2, 0.8]], {"0": "a", 1: "b"}, ("a", "b")),
        ([0, 1], ["LABEL_0", "LABEL_1"], {"LABEL_0": "1", "LABEL_1": "0"}, (1, 0)),
    ],
)
def test_answers_are_matched_to_the_true_labels(truth, answers, rename, expected, tmp_path):
    result = verify(truth, [0, 1], answers.__getitem__, output=tmp_path, rename=rename)
    assert repr(result.predictions) == repr(expected)


def test_foreign_labels_ask_for_a_rename_that_needs_no_more_requests(serve, tmp_path):
    server = serve(lambda r: honest(r)["label"].upper())
    with pytest.raises(InputError) as error:
        verify(*samples(6), server.url, output=tmp_path)
    assert str(error.value) == (
        "The model answers 'SPAM', 'HAM', but the true labels are 'spam', 'ham'.\n"
        "Say which is which with --rename THEIRS=YOURS (rename={...}). "
        "The answers are logged, so they will not be asked for again."
    )
    verify(*samples(6), server.url, output=tmp_path, rename={"SPAM": "spam", "HAM": "ham"})
    assert (len(server.requests), written(tmp_path)[1]["accuracy"]) == (6, 4 / 6)


def test_a_stray_label_counts_as_wrong_and_logits_are_not_confidence(tmp_path):
    answers = [("a", 3.5), ("b", 0.5), ("unsure", 0.5), ("b", -1)]
    result = verify(list("abab"), range(4), answers.__getitem__, output=tmp_path)
    text = " ".join(str(result).split())
    assert "not among the true labels: 'unsure'." in text
    assert "Confidence is not assessed" in text
    assert written(tmp_path)[1]["accuracy"] == 3 / 4


@pytest.mark.parametrize(
    ("scores", "auc"), [([0.9, 0.4, 0.6, 0.1], None), ([0.9, 0.6, 0.6, 0.9], 3 / 4)]
)
def test_one_classs_probability_is_not_taken_for_confidence(scores, auc, tmp_path):
    answers = list(zip([1, 0, 1, 0], scores))
    result = verify([1, 1, 0, 0], range(4), answers.__getitem__, output=tmp_path)
    assert written(tmp_path)[1].get("roc_auc") == auc
    assert ("scores are low for 0" in " ".join(str(result).split())) == (auc is None)


def test_a_function_runs_in_the_callers_thread_and_takes_any_object(tmp_path):
    threads, steps = set(), []

    def model(sample):
        threads.add(threading.current_thread())
        return type(sample).__name__

    inputs = [b"\xff", lambda: 0, [1]]
    truth = ["bytes", "function", "list"]
    result = verify(truth, inputs, model, output=tmp_path, progress=lambda *at: steps.append(at))
    assert result.predictions == tuple(truth)
    assert threads == {threading.current_thread()}
    assert steps == [(1, 3), (2, 3), (3, 3)]


def test_a_functions_errors(tmp_path):
    truth, texts = samples(6)
    calls = []

    def model(batch):
        calls.append(len(batch))
        if len(calls) == 1:
            raise ConnectionError
        if texts[5] in batch:
            raise KeyError("you")
        return [classify(text) for text in batch]

    with pytest.warns(MetricsWarning):
        result = verify(truth, texts, model, output=tmp_path, batch_size=4)
    assert calls == [4, 4, 2, 1, 1]
    assert dict(result.failures) == {5: "KeyError: 'you'"}


def test_ctrl_c_keeps_the_answers_so_far(tmp_path):
    def model(row):
        if row == 2:
            raise KeyboardInterrupt
        return "a"

    with pytest.raises(KeyboardInterrupt):
        verify(["a"] * 4, range(4), model, output=tmp_path)
    assert len((tmp_path / "answers.jsonl").read_text().splitlines()) == 1 + 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"y_true": [], "inputs": []}, "There are no samples to send."),
        ({"inputs": ["x", None]}, "inputs[1] is missing (None). Fill it in, or drop that row."),
        ({"y_true": ["a", None]}, "y_true[1] is missing (None). Fill it in, or drop that row."),
        (
            {"inputs": ["x"]},
            "y_true has 2 rows but inputs has 1, so position 1 has no partner. "
            "Pass one value per row in each.",
        ),
        (
            {"inputs": ["x", b"y"]},
            "inputs[1] cannot be sent as JSON: it holds a value of type bytes.",
        ),
        ({"positive": "c"}, "positive is 'c', but the labels are 'a', 'b'. Name one."),
        ({"model": 3}, "model must be a URL, an Endpoint or a function, not 3."),
        ({"workers": 257}, "workers is 257. Pass a whole number from 1 to 256."),
        ({"retries": 1.5}, "retries is 1.5. Pass a whole number from 0 to 100."),
        ({"rate": float("nan")}, "rate is nan. Pass a number from 0.001 to 1,000,000."),
        (
            {"batch_size": 2},
            "A batch needs a template with a place for it, "
            'such as {"texts": ["{{input}}", "..."]}.',
        ),
    ],
)
def test_bad_input_is_refused_before_anything_is_sent(options, message, serve, tmp_path):
    server = serve()
    given = {"y_true": ["a", "b"], "inputs": ["x", "y"], "model": server.url, **options}
    with pytest.raises(InputError) as error:
        verify(**given, output=tmp_path / "out")
    assert str(error.value) == message
    assert (server.requests, list(tmp_path.iterdir())) == ([], [])


def test_a_missing_ca_file_is_refused(serve, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = Endpoint(f"https://{serve().address}/", ca_file="ca.pem")
    with pytest.raises(InputError) as error:
        verify(*samples(6), model, output=tmp_path)
    assert str(error.value) == "The CA file 'ca.pem' is missing, or holds no PEM certificate."
