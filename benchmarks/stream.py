"""Stream rows into a `BinnedSweep` on worker processes: peak memory, speed and the AUC's bracket.

python benchmarks/stream.py [--rows 100000000] [--workers 2]
"""

import argparse
import multiprocessing
import pickle
import resource
import sys
import time
from itertools import repeat
from random import Random

from timing import print_table

from clfmetrics import BinnedSweep

BATCH = 100_000
BINS = 2000
TRUE_AUC = 0.9  # The highest of nine uniform draws beats a single draw nine times in ten.


def batch(seed, size):
    """One row in a hundred is positive, and scores like the highest of nine draws."""
    draw = Random(seed).random
    y_true = [draw() < 0.01 for _ in repeat(None, size)]
    return y_true, [draw() ** (1 / 9) if positive else draw() for positive in y_true]


def work(starts, rows, edges):
    """A worker's total, its peak memory in bytes, and its processor time inside clfmetrics."""
    total, seconds = BinnedSweep.from_scores([], [], edges=edges), 0.0
    for start in starts:
        y_true, scores = batch(start, min(BATCH, rows - start))
        began = time.process_time()
        total += BinnedSweep.from_scores(y_true, scores, edges=edges)
        seconds += time.process_time() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return total, peak * (1 if sys.platform == "darwin" else 1024), seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rows", type=int, default=100_000_000)
    parser.add_argument("--workers", type=int, default=2)
    args = parser.parse_args()
    edges = BinnedSweep.quantile_edges(batch("sample", BATCH)[1], bins=BINS)
    starts = range(0, args.rows, BATCH)
    jobs = [(starts[i :: args.workers], args.rows, edges) for i in range(args.workers)]
    with multiprocessing.get_context("spawn").Pool(args.workers) as pool:
        parts, peaks, seconds = zip(*pool.starmap(work, jobs, chunksize=1))
    total = sum(parts)
    low, high = total.roc_auc_range
    figures = {
        "rows counted": f"{total.positives + total.negatives:,}",
        "edges": f"{len(edges):,}",
        "peak memory of a worker, interpreter and batch included": f"{max(peaks) / 1e6:.0f} MB",
        "the total, pickled": f"{len(pickle.dumps(total)) / 1e3:.0f} kB",
        "`roc_auc_range`": f"{low:.5f} to {high:.5f}",
        "its width": f"{high - low:.5f}",
        "AUC of the population that the rows are drawn from": TRUE_AUC,
        "rows a second on one core": f"{args.rows / sum(seconds):,.0f}",
    }
    print_table(["figure", "measured"], figures.items())


if __name__ == "__main__":
    main()
