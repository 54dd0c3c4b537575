"""Time rivals fairly: in turns, in one process, keeping each one's best round."""

import time


def race(jobs, *, rounds=5, at_least=0.05, clock=time.process_time):
    """Seconds per call for each job in a dictionary of name -> function."""
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(rounds):
        for name, job in jobs.items():
            calls, batch, start = 0, 1, clock()
            while (elapsed := clock() - start) < at_least or not calls:
                for _ in range(batch):
                    job()
                calls, batch = calls + batch, batch * 2
            best[name] = min(best[name], elapsed / calls)
    return best


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def print_table(header, rows):
    """Print a Markdown table, each row as soon as it is measured."""
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
