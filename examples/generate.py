"""Write the example files again: `python examples/generate.py`. Every row is synthetic."""

import csv
import io
from pathlib import Path

from clfmetrics import examples


def spam_rows():
    """Two filters on the same 1,000 messages, of which 80 are spam."""
    new = examples.scored(1000, auc=0.96, prevalence=0.08, seed=3)
    old = examples.scored(1000, auc=0.88, prevalence=0.08, seed=4)
    old_scores = {
        label: [s for y, s in zip(old.y_true, old.scores) if y == label] for label in (0, 1)
    }
    yield "id", "label", "score", "old_score", "channel"
    for i, (label, score) in enumerate(zip(new.y_true, new.scores), start=1):
        name, channel = "spam" if label else "ham", "sms" if i % 3 == 0 else "email"
        yield i, name, f"{score:.5f}", f"{old_scores[label].pop():.5f}", channel


def intent_rows():
    sample = examples.intents(1000)
    yield "id", "label", "predicted", "confidence"
    yield from zip(range(1, 1001), sample.y_true, sample.y_pred, sample.scores)


def files():
    for name, rows in (("spam.csv", spam_rows()), ("intents.csv", intent_rows())):
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(rows)
        yield name, text.getvalue()


if __name__ == "__main__":
    for name, text in files():
        Path(__file__).with_name(name).write_bytes(text.encode())
