"""`clfmetrics report` on a million-row CSV against pandas and scikit-learn, as whole processes.

Run as `python benchmarks/report_csv.py [ROWS]`, on Linux or macOS.
"""

import json
import math
import os
import random
import subprocess
import sys
import tempfile

from timing import duration, print_table

SCORES = """
import json, sys
import pandas as pd
from sklearn import metrics as m
data = pd.read_csv(sys.argv[1], usecols=["label", "score"])
y, s = (data["label"] == "spam").to_numpy(), data["score"].to_numpy()
flagged = s >= 0.5
p, r, thresholds = m.precision_recall_curve(y, s)
best = thresholds[(2 * p * r / (p + r + 1e-300))[:-1].argmax()]
m.confusion_matrix(y, flagged), m.confusion_matrix(y, s >= best)
m.log_loss(y, s), m.brier_score_loss(y, s)
print(json.dumps({
    "roc_auc": m.roc_auc_score(y, s),
    "average_precision": m.average_precision_score(y, s),
    "accuracy": m.accuracy_score(y, flagged),
    "mcc": m.matthews_corrcoef(y, flagged),
    **dict(zip(
        ["precision", "recall", "f1"],
        m.precision_recall_fscore_support(y, flagged, average="binary"),
    )),
}))
"""
CLASSES = """
import json, sys
import pandas as pd
from sklearn import metrics as m
data = pd.read_csv(sys.argv[1], usecols=["label", "predicted"])
codes, _ = pd.factorize(pd.concat([data["label"], data["predicted"]]))  # Far quicker than text.
y, predicted = codes[: len(data)], codes[len(data) :]
table = m.classification_report(y, predicted, output_dict=True)
m.confusion_matrix(y, predicted)
print(json.dumps({
    "accuracy": table["accuracy"],
    "macro_f1": table["macro avg"]["f1-score"],
    "mcc": m.matthews_corrcoef(y, predicted),
}))
"""


def score_rows(rng, share):
    yield "id,label,score"
    for i in range(sys.maxsize):
        spam = rng.random() < share
        logit = rng.gauss(1.5 if spam else -1.5, 1.5)
        yield f"{i},{'spam' if spam else 'ham'},{1 / (1 + math.exp(-logit))}"


def class_rows(rng):
    yield "id,label,predicted"
    for i in range(sys.maxsize):
        true = rng.randrange(77)
        yield f"{i},intent_{true},intent_{true if rng.random() < 0.85 else rng.randrange(77)}"


def measure(command):
    """Processor seconds, peak megabytes and the JSON printed: the quickest of three runs."""
    runs = []
    for _ in range(3):
        with subprocess.Popen([sys.executable, *command], stdout=subprocess.PIPE) as process:
            printed = json.loads(process.stdout.read())
            _, _, usage = os.wait4(process.pid, 0)
        peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
        runs.append((usage.ru_utime + usage.ru_stime, peak, printed))
    return min(runs, key=lambda run: run[0])


def results(path, size):
    rng = random.Random(0)
    for work, rows, flags, script in (
        ("scores, 10% positive", score_rows(rng, 0.1), ["--positive", "spam"], SCORES),
        ("scores, 50% positive", score_rows(rng, 0.5), ["--positive", "spam"], SCORES),
        ("77 classes", class_rows(rng), [], CLASSES),
    ):
        with open(path, "w") as file:
            file.writelines(f"{row}\n" for _, row in zip(range(size + 1), rows))
        ours, our_peak, report = measure(
            ["-m", "clfmetrics", "report", path, "--format", "json", *flags]
        )
        theirs, their_peak, expected = measure(["-c", script, path])
        (model,) = report["models"].values()
        for name, value in expected.items():
            assert math.isclose(model["metrics"][name], value, abs_tol=1e-9), name
        yield (
            work,
            f"{duration(ours)}, {our_peak:.0f} MB",
            f"{duration(theirs)}, {their_peak:.0f} MB",
            f"{theirs / ours:.2f}",
            f"{their_peak / our_peak:.2f}",
        )


if __name__ == "__main__":
    size = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    header = [f"{size:,} rows", "clfmetrics", "pandas + scikit-learn", "time ratio", "memory ratio"]
    with tempfile.TemporaryDirectory() as folder:
        print_table(header, results(os.path.join(folder, "predictions.csv"), size))
