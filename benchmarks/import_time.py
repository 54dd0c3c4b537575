"""How long `import clfmetrics` takes beside `import sklearn.metrics`, each in a new interpreter."""

import subprocess
import sys

from timing import duration, print_table

ROUNDS = 7
PEER = "import sklearn.metrics"
STATEMENTS = [
    "import clfmetrics",
    "from clfmetrics import compat",
    "from clfmetrics import *",
    PEER,
]


def seconds(statement):
    """The processor time of the statement alone, without the interpreter's own start."""
    code = f"from time import process_time as now; start = now(); {statement}; print(now() - start)"
    return float(subprocess.check_output([sys.executable, "-I", "-c", code]))


def main():
    # The best round is one in which the bytecode was already cached, as it is after an install.
    rounds = [[seconds(statement) for statement in STATEMENTS] for _ in range(ROUNDS)]
    best = dict(zip(STATEMENTS, map(min, zip(*rounds))))
    print_table(
        ["statement", "time", "share of scikit-learn's"],
        ([f"`{name}`", duration(took), f"{took / best[PEER]:.2%}"] for name, took in best.items()),
    )


if __name__ == "__main__":
    main()
