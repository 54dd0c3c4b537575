import json
from pathlib import Path

import pytest

from clfmetrics._cli import main

RULE = Path(__file__).parents[1] / "samples" / "rule-v1.json"  # 0.097, for recall >= 0.9 of spam.
ROWS = "label,score,w\nspam,0.5,9\nspam,0.01,1\nham,0.2,1\nham,0.02,1\nham,0.03,1\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*options, rows=ROWS, **changes):
        Path("in.csv").write_text(rows)
        Path("rule.json").write_text(json.dumps({**json.loads(RULE.read_text()), **changes}))
        arguments = ["check", "rule.json", "in.csv", "--score", "score", *options]
        return main(arguments), *capsys.readouterr()

    return run


def test_a_broken_constraint_exits_with_1(run):
    status, out, err = run()
    assert (status, err) == (1, "note: Assumed --truth 'label'.\n")
    assert out.splitlines() == [
        "Flag as 'spam' when score >= 0.097",
        "Goal: maximize precision, subject to recall >= 0.9",
        "",
        "                 flagged  not flagged",
        "really spam         tp 1         fn 1",
        "really not spam     fp 1         tn 2",
        "",
        "constraint     when chosen    now",
        "recall >= 0.9        0.900  0.500  NOT MET",
    ]


def test_json(run):
    status, out, _ = run("--weights", "w", "--format", "json")
    assert status == 0
    assert json.loads(out) == {
        "format": "clfmetrics.check",
        "version": 1,
        "passed": True,
        "constraints": [
            {
                "metric": "recall",
                "op": ">=",
                "bound": 0.9,
                "value": 0.9,
                "tuning_value": 0.9,
                "met": True,
            }
        ],
        "metrics": {"tp": 9, "fp": 1, "fn": 1, "tn": 2, "recall": 0.9, "precision": 0.9},
    }


def test_the_stored_sample_is_what_it_still_writes(run):
    """Of the 2 spam, 0.5 is flagged and 0.01 is not. The tuning rows had 9 of 10."""
    stored = json.loads(RULE.with_name("check-v1.json").read_text())
    assert json.loads(run("--format", "json")[1]) == stored
    (recall,) = stored["constraints"]
    assert (stored["passed"], recall["value"], recall["met"]) == (False, 1 / 2, False)


def test_a_file_without_the_rules_class(run):
    assert run("--truth", "label", rows=ROWS.replace("spam", "junk")) == (
        2,
        "",
        "error: The rule flags 'spam', but the labels in in.csv are 'ham', 'junk'. "
        "Check --truth, or say which is meant with --positive.\n",
    )


def test_flags_override_the_rule(run):
    assert run("--require", "precision >= 0.5")[0] == 0
    assert run("--require", "precision >= 0.5", "--prevalence", "0.1")[0] == 1
    assert run("--weights", "w", "--positive", "junk", rows=ROWS.replace("spam", "junk"))[0] == 0


@pytest.mark.parametrize("positive", [1, True, None])
@pytest.mark.parametrize(("yes", "no"), [("1", "0"), ("TRUE", "FALSE")])
def test_ones_and_booleans_are_the_same_label(run, positive, yes, no):
    rows = ROWS.replace("spam", yes).replace("ham", no)
    assert run("--weights", "w", rows=rows, positive=positive)[0] == 0


def test_rows_with_no_positive_do_not_pass(run):
    status, out, _ = run("--format", "json", "--truth", "1", rows="label,score\nham,0.5\nham,0\n")
    assert (status, json.loads(out)["constraints"][0]["value"]) == (1, None)


def test_refusals(run):
    message = "error: rule.json has no constraints. Give one to check, with --require.\n"
    assert run(constraints=[]) == (2, "", message)
    assert run("--require", "tp > 0", constraints=[])[0] == 0
    message = "error: A rule is for one model. Give --score one of 'score', 'w'.\n"
    assert run("--score", "w") == (2, "", message)
