"""Time the charts against matplotlib, and weigh their files: python benchmarks/plots.py"""

import os
import subprocess
import sys
import time
from pathlib import Path

from timing import duration, print_table, race

from clfmetrics import Sweep, examples, plot

BANKING = Path(__file__).resolve().parents[2] / "shared" / "data" / "banking77.csv"
READ = f"""
import csv, io
with open({str(BANKING)!r}, newline="") as file:
    truth, guess = zip(*((row["label"], row["predicted"]) for row in csv.DictReader(file)))
"""
OURS = """
from clfmetrics import ConfusionMatrix, plot
plot.confusion(ConfusionMatrix.from_labels(truth, guess)).to_png()
"""
# The same picture at about the same size in pixels, with numbers only in the cells that have any.
MATPLOTLIB = """
from collections import Counter
from matplotlib.figure import Figure
labels, cells = sorted(set(truth)), Counter(zip(truth, guess))
figure = Figure(figsize=(14, 15), dpi=192)
axes = figure.add_axes((0.2, 0.2, 0.78, 0.78))
axes.imshow([[cells[t, g] for g in labels] for t in labels], cmap="Blues")
axes.set_xticks(range(len(labels)), labels, rotation=90, fontsize=7)
axes.set_yticks(range(len(labels)), labels, fontsize=7)
for (t, g), count in cells.items():
    axes.text(labels.index(g), labels.index(t), count, ha="center", va="center", fontsize=6)
figure.savefig(io.BytesIO(), format="png")
"""


def in_a_new_process(code):
    return lambda: subprocess.run([sys.executable, "-c", READ + code], check=True)


def million_rows():
    rows = examples.scored(1_000_000)
    sweep = Sweep.from_scores(rows.y_true, rows.scores)
    for name in ("histogram", "strip", "thresholds", "roc", "pr", "gain", "cost", "reliability"):
        start = time.process_time()
        svg = getattr(plot, name)(sweep).to_svg()
        yield name, duration(time.process_time() - start), f"{len(svg.encode()) / 1000:.1f} kB"


if __name__ == "__main__":
    jobs = {"clfmetrics": in_a_new_process(OURS), "matplotlib": in_a_new_process(MATPLOTLIB)}
    best = race(jobs, rounds=3, clock=lambda: sum(os.times()[2:4]))  # The children's CPU time.
    print_table(
        ["77-class PNG, imports included", "time", "relative"],
        [(name, duration(t), f"{t / best['clfmetrics']:.1f}") for name, t in best.items()],
    )
    print_table(["chart of a million rows", "time", "SVG"], million_rows())
