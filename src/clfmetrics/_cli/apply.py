"""Copy a file to standard output as CSV, adding 1 to each flagged row, else 0.

A row without a usable score stops it, with exit status 2.
"""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import islice

from .._core.errors import InputError
from .._core.text import listed, quoted
from .._decision import Rule
from . import DONE
from .names import role
from .options import add_file_arguments, open_table
from .table import Table
from .terminal import say, write_data

EXAMPLES = """\
example:
  clfmetrics apply rule.json new.csv --score score > flagged.csv"""

_BATCH = 500
_NEEDS_QUOTES = re.compile('[",\r\n]').search  # The csv module can miss a lone \r.


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("rule", metavar="RULE", help="a file saved by 'clfmetrics threshold --save'")
    add("--score", metavar="COL", help="the scores, by name or number; guessed if obvious")
    add("--column", metavar="NAME", default="flagged", help="what to call the new column")
    add_file_arguments(parser, labels=False)


def run(args: Namespace) -> int:
    rule = Rule.load(args.rule)
    with open_table(args) as table:
        score = _score_column(table, args.score)
        if args.column in table.header:
            raise InputError(
                f"{table.name} already has a column {quoted(args.column)}. "
                "Name the new one with --column."
            )
        lines = _flagged_lines(table, score, rule.threshold, args.column)
        while batch := "".join(islice(lines, _BATCH)):
            write_data(batch)
    for note in table.notes:
        say(note)
    if table.blank:
        say(f"Rows with every cell empty were left out: {table.blank:,}.", kind="warning")
    return DONE


def _score_column(table: Table, name: str | None) -> int:
    if name is not None:
        return table.find(name, "--score")
    found = [i for i, title in enumerate(table.header) if role(title) == "score"]
    if len(found) != 1:
        raise InputError(
            f"Name the scores with --score. The columns of {table.name} are "
            f"{listed(table.header, 20)}."
        )
    table.notes.append(f"Assumed --score {quoted(table.title(found[0]))}.")
    return found[0]


def _flagged_lines(table: Table, score: int, threshold: float, name: str) -> Iterator[str]:
    if table.has_header:
        yield _as_csv([*table.header, name])
    previous = None
    for line, cells in table.rows():
        # Among bare scores an empty line is a missing one, and skipping it would shift the rest.
        if len(cells) == 1 and previous is not None and line > previous + 1:
            raise InputError(f"{table.describe(previous + 1, score, '', 'holds no score')}.")
        if len(cells) == 1 and previous is None and line > 1 + table.has_header:
            say(f"The first score is on line {line}: none above it was counted.", kind="warning")
        previous = line
        yield _as_csv([*cells, "1" if table.number(line, cells, score) >= threshold else "0"])


def _as_csv(cells: list[str]) -> str:
    if _NEEDS_QUOTES("".join(cells)):
        cells = ['"' + c.replace('"', '""') + '"' if _NEEDS_QUOTES(c) else c for c in cells]
    return ",".join(cells) + "\n"
