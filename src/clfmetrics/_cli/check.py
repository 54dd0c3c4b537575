"""Check a saved rule on new labelled rows, and exit with 1 if a constraint fails.

The positive label, constraints and prevalence are the rule's, unless given.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from .._core.errors import InputError
from .._core.storage import store_number
from .._core.text import listed
from .._decision import Rule
from . import DONE, NOT_MET
from .options import add_column_arguments, open_table
from .predictions import read_predictions
from .terminal import say
from .threshold import add_requirement_arguments, figures, print_json

EXAMPLES = """\
example:
  clfmetrics check rule.json last_week.csv --truth label --score score"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "rule", metavar="RULE", help="a file saved by 'clfmetrics threshold --save'"
    )
    add_column_arguments(parser)
    add_requirement_arguments(parser)


def run(args: Namespace) -> int:
    rule = Rule.load(args.rule)
    if not (args.subject_to or rule._goal.constraints):
        raise InputError(f"{args.rule} has no constraints. Give one to check, with --subject-to.")
    if args.positive is None and rule.positive is not None:
        args.positive = str(rule.positive)
    with open_table(args) as table:
        found = read_predictions(table, args, need_scores=True)
    if len(found.scores) > 1:
        raise InputError(f"A rule is for one model. Give --score one of {listed(found.scores)}.")
    for note in found.notes:
        say(note)
    (scores,) = found.scores.values()
    result = rule.check(
        found.truth,
        scores,
        positive=found.positive,
        weights=found.weights,
        prevalence=args.prevalence,
        subject_to=args.subject_to,
    )
    if args.format == "json":
        outcomes = [
            {
                "constraint": outcome.constraint,
                "value": store_number(outcome.value),
                "tuning_value": store_number(outcome.tuning_value),
                "met": outcome.met,
            }
            for outcome in result.outcomes
        ]
        metrics = figures(result.confusion, {})
        print_json("check", {"passed": result.passed, "constraints": outcomes, "metrics": metrics})
    else:
        print(rule, result.confusion, result, sep="\n\n")
    return DONE if result.passed else NOT_MET
