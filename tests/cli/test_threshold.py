import json
from pathlib import Path

import pytest

from clfmetrics import BinaryConfusion, Rule
from clfmetrics._cli import main, threshold

# threshold  0.9  0.8  0.7  0.6  0.4  0.3  0.2  0.1
# tp          1    2    2    3    3    3    4    4
# fp          0    0    1    1    2    3    3    4
EIGHT = """\
label,score,old,w
spam,0.9,0.1,1
spam,0.8,0.2,1
ham,0.7,0.3,1
spam,0.6,0.4,1
ham,0.4,0.6,1
ham,0.3,0.7,1
spam,0.2,0.8,9.5
ham,0.1,0.9,1
"""
COLUMNS = ["--truth", "label", "--score", "score", "--positive", "spam"]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*options, rows=EIGHT, columns=COLUMNS):
        Path("in.csv").write_text(rows)
        return main(["threshold", "in.csv", *columns, *options]), *capsys.readouterr()

    return run


def test_it_answers_in_cases(run):
    status, out, err = run("--cost", "fp=2,fn=3", "--subject-to", "recall >= 75%")
    assert (status, err) == (0, "")
    assert out.splitlines() == [
        "Flag a row as 'spam' when score >= 0.5",
        "Goal: minimize Cost(fp=2, fn=3), subject to recall >= 0.75",
        "",
        "On these rows:",
        "It catches 3 of the 4 that are 'spam', and misses 1.",
        "It wrongly flags 1 of the other 4.",
        "It costs 3 less than flagging all.",
        "It costs 7 less than flagging none.",
        "",
        "             threshold  caught  missed  false alarms  recall  precision  cost",
        "less recall       0.77       2       2             0   0.500      1.000     6",
        "chosen             0.5       3       1             1   0.750      0.750     5",
        "more recall       0.17       4       0             3   1.000      0.571     6",
        "Catching 1 fewer would cut false alarms by 1.",
        "Catching 1 more would raise false alarms by 2.",
        "",
        "The constraints hold here, but may not on new rows: see --guarantee.",
    ]


def test_json_and_the_saved_rule_agree(run):
    status, out, _ = run("--format", "json", "--save", "rule.json")
    point = {"tp": 3, "fp": 1, "fn": 1, "tn": 3, "recall": 0.75, "precision": 0.75, "f1": 0.75}
    more = {"tp": 4, "fp": 3, "fn": 0, "tn": 1, "recall": 1, "precision": 4 / 7, "f1": 8 / 11}
    less = {"tp": 2, "fp": 0, "fn": 2, "tn": 4, "recall": 0.5, "precision": 1, "f1": 2 / 3}
    assert status == 0
    assert json.loads(out) == {
        "format": "clfmetrics.threshold",
        "version": 1,
        "passed": True,
        "model": "score",
        "threshold": 0.5,
        "metrics": point,
        "constraints": [],
        "savings": {},
        "nearby": {
            "less_recall": {"threshold": 0.77, "metrics": less},
            "more_recall": {"threshold": 0.17, "metrics": more},
        },
        "held_out": None,
        "models": [{"model": "score", "problem": None, "threshold": 0.5, "metrics": point}],
        "rule": json.loads(Path("rule.json").read_text()),
    }
    assert Rule.load("rule.json").confusion == BinaryConfusion(tp=3, fp=1, fn=1, tn=3)


def test_the_stored_sample_is_what_it_still_writes(run):
    stored = json.loads((Path(__file__).parents[1] / "samples" / "threshold-v1.json").read_text())
    goal = "--cost", "fp=2,fn=3", "--subject-to", "recall >= 75%", "--folds", "2"
    assert json.loads(run(*goal, "--score", "old", "--format", "json")[1]) == stored
    assert stored["constraints"] == [
        {"metric": "recall", "op": ">=", "bound": 0.75, "value": 3 / 4, "met": True}
    ]
    assert [model["model"] for model in stored["models"]] == ["score", "old"]
    assert stored["metrics"]["cost"] == 2 + 3
    assert Rule.from_dict(stored["rule"]).threshold == 0.5


def test_flagging_nothing_is_strict_json(run):
    data = json.loads(run("--minimize", "alerts", "--format", "json")[1])
    assert (data["threshold"], data["metrics"]["precision"]) == ("inf", None)


def alternating(size):
    return "label,score\n" + "".join(f"{'spam' if i % 2 else 'ham'},{i}\n" for i in range(size))


def test_a_little_more_and_less_recall_are_five_points_away(run):
    options = "--minimize", "fp", "--subject-to", "recall >= 0.8", "--format", "json"
    nearby = json.loads(run(*options, rows=alternating(200))[1])["nearby"]
    recalls = {name: point["metrics"]["recall"] for name, point in nearby.items()}
    assert recalls == {"less_recall": 0.75, "more_recall": 0.85}


def test_the_held_out_estimate_comes_unasked_when_it_can(run, monkeypatch):
    def folds(*options):
        out = run("--format", "json", *options, rows=alternating(40))[1]
        return len((json.loads(out)["held_out"] or {}).get("thresholds", ()))

    assert (folds(), folds("--folds", "3"), folds("--folds", "0")) == (5, 3, 0)
    assert folds("--subject-to", "recall > 0.5", "--guarantee", "90%") == 0
    assert "held out:\n    tuning rows  held out\nf1 " in run("--folds", "2")[1]
    monkeypatch.setattr(threshold, "_FOLD_UP_TO", 39)
    assert folds() == 0


def test_a_guarantee(run):
    options = "--minimize", "fp", "--subject-to", "recall >= 0.9", "--guarantee", "0.95"
    status, out, _ = run(*options, rows=alternating(200))
    assert status == 0
    assert "It catches 96 of the 100" in out
    assert "--guarantee" not in out
    status, out, err = run(*options)
    assert (status, out) == (1, "")
    assert "takes at least 29 positives, and there are 4." in err


def test_a_stated_prevalence_and_weights(run):
    out = run("--prevalence", "10%")[1]
    assert "when score >= 0.77\n" in out
    assert "On these rows, restated at a prevalence of 0.1:\n" in out
    assert "It wrongly flags 0 of the other 7.2.\n" in out
    assert "It catches 12.5 of the 12.5 that" in run("--weights", "w")[1]


def test_the_best_of_several_scores_is_saved(run):
    status, out, err = run("--score", "old", "score", "--save", "r.json", columns=COLUMNS[4:])
    assert status == 0
    assert err.endswith("note: The saved rule is for 'score': give that to 'apply' as --score.\n")
    assert out.startswith(
        "model  threshold     f1\nscore        0.5  0.750\nold          0.1  0.667"
    )
    assert Rule.load("r.json").threshold == 0.5


def test_infeasible_exits_with_1_and_saves_nothing(run):
    options = "--subject-to", "recall >= 0.7", "--subject-to", "ppv >= 0.8", "--save", "rule.json"
    assert run(*options) == (
        1,
        "",
        "infeasible: No threshold meets recall >= 0.7 and precision >= 0.8. The closest is "
        "threshold 0.5, where precision is 0.750. Relax a constraint, or improve the model. "
        "With recall >= 0.7, precision is at best 0.750. "
        "With precision >= 0.8, recall is at best 0.500.\n",
    )
    status, out, _ = run(*options, "--format", "json")
    data = json.loads(out)
    assert (status, data["passed"], data["threshold"], data["rule"]) == (1, False, 0.5, None)
    assert not Path("rule.json").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--save", "in.csv"], "in.csv is the file being read. Save under another name."),
        (
            ["--folds", "3", "--guarantee", "0.9"],
            "--folds estimates a plain choice. Leave out either it or --guarantee.",
        ),
        (
            ["--folds", "5"],
            "5 folds need 5 rows of each class, and one class has 4. "
            "Use fewer folds, or label more rows.",
        ),
        (["--save", "no/rule.json"], "no/rule.json: No such file or directory"),
    ],
)
def test_refusals(run, options, message):
    assert run(*options) == (2, "", f"error: {message}\n")


def test_a_label_with_a_confidence_is_turned_into_a_score(run):
    rows = "label,guess,sure\nspam,spam,0.9\nspam,ham,0.6\nham,ham,0.9\n"
    columns = ["--truth=label", "--pred=guess", "--confidence=sure", "--positive=spam"]
    _, out, err = run(rows=rows, columns=columns)
    assert out.startswith("Flag a row as 'spam' when score >= 0.3\n")
    assert err == (
        "note: The score is the confidence where 'guess' is 'spam', and 1 minus it elsewhere. "
        "Give 'apply' scores made the same way.\n"
    )


def test_one_classs_probability_is_not_taken_for_confidence(run):
    rows = "label,guess,sure\nspam,spam,0.9\nspam,ham,0.4\nham,ham,0.1\n"
    columns = ["--truth=label", "--pred=guess", "--confidence=sure", "--positive=spam"]
    assert run(rows=rows, columns=columns) == (
        2,
        "",
        "error: --confidence is lowest wherever 'ham' is predicted, so it looks like the other "
        "class's probability. If it is, pass it as --score.\n",
    )


def test_one_class_is_refused(run):
    message = "error: in.csv holds only one class. A threshold needs rows of both.\n"
    assert run(rows="label,score\nspam,0.2\nspam,0.9\n") == (2, "", message)


def test_names_cannot_steer_the_terminal(run):
    rows = EIGHT.replace("spam", "s\x1b[2J").replace("score", "p\x1b[2J")
    status, out, _ = run(rows=rows, columns=["--truth=1", "--score=2", "--positive=s\x1b[2J"])
    assert status == 0
    assert out.startswith("Flag a row as 's\\x1b[2J' when p\\x1b[2J >= 0.5\n")
    assert "\x1b" not in out


@pytest.mark.parametrize(
    ("options", "doubt"),
    [
        (
            ["--positive", "ham"],
            "Rows that are 'ham' score lower than the others: ROC AUC is 0.250. "
            "Check --positive and --score.",
        ),
        (
            ["--maximize", "sensitivity"],
            "Alone, recall ignores one kind of error. Limit that kind with --subject-to, "
            "or weigh both with --cost.",
        ),
        (
            ["--cost", "fp=-1,fn=-20"],
            "This threshold does no better than ignoring the scores. Check the goal.",
        ),
    ],
)
def test_a_useless_answer_is_pointed_out(run, options, doubt):
    assert run(*options)[::2] == (0, f"warning: {doubt}\n")
