"""How `verify` scales with workers, against a loopback server that takes 50 ms to answer.

Each time is for the whole call, with the reports and the picture written.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from timing import duration, print_table

from clfmetrics import verify

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tests.verify.server import honest, samples, serving

SAMPLES = 400


def slow(request):
    time.sleep(0.05)
    return honest(request)


def rows(url):
    one = None
    for workers in (1, 2, 4, 8, 16):
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            result = verify(*samples(SAMPLES), url, output=folder, workers=workers)
            seconds = time.perf_counter() - start
        assert result.complete
        one = one or seconds
        yield workers, duration(seconds), f"{SAMPLES / seconds:.0f}", f"{one / seconds:.1f}x"


if __name__ == "__main__":
    os.environ["no_proxy"] = "127.0.0.1"
    with serving(slow) as server:
        header = ["workers", f"{SAMPLES} samples", "samples a second", "against one worker"]
        print_table(header, rows(server.url))
