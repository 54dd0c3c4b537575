import csv
import io
import json
from pathlib import Path

import pytest

from clfmetrics._cli import apply, main

RULE = Path(__file__).parents[1] / "samples" / "rule-v1.json"  # Its threshold is 0.097.


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(rows, *options, rule=RULE):
        Path("in.csv").write_bytes(rows.encode())
        return main(["apply", str(rule), "in.csv", *options]), *capsys.readouterr()

    return run


def test_it_adds_a_column_and_respells_nothing(run):
    assert run("id,p1\n007,0.0970\n008,9.6e-2\n009,-inf\n010,10%\n", "--score", "p1") == (
        0,
        "id,p1,flagged\n007,0.0970,1\n008,9.6e-2,0\n009,-inf,0\n010,10%,1\n",
        "",
    )


def test_awkward_cells_survive(run):
    texts = ['say "hi"', "a,b", "two\nlines", "lone\rreturn", " padded ", "=1+1", "日本語", ""]
    rows = [["text", "score"], *[[text, "0.5"] for text in texts]]
    source = io.StringIO()
    csv.writer(source).writerows(rows)
    status, out, err = run(source.getvalue(), "--column", "spam, we think", "--verbatim")
    assert (status, err) == (0, "note: Assumed --score 'score'.\n")
    expected = [[*rows[0], "spam, we think"], *[[*row, "1"] for row in rows[1:]]]
    assert list(csv.reader(io.StringIO(out, newline=""))) == expected


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("id;score\na;0,5\n", 'id,score,flagged\na,"0,5",1\n'),
        (
            '{"id": "a", "score": 0.01}\n{"id": "b", "score": 1}',
            "id,score,flagged\na,0.01,0\nb,1,1\n",
        ),
        ("1,0.5\n2,0.01\n", "1,0.5,1\n2,0.01,0\n"),
        ("id,score\n", "id,score,flagged\n"),
    ],
)
def test_other_layouts_come_out_as_csv(run, rows, expected):
    assert run(rows, "--score", "2")[:2] == (0, expected)


def test_integers_beyond_floats_are_compared_exactly(run):
    Path("big.json").write_text(
        json.dumps({**json.loads(RULE.read_text()), "threshold": 2**60 + 1})
    )
    out = run(f"score\n{2**60}\n{2**60 + 1}\n", rule="big.json")[1]
    assert out == f"score,flagged\n{2**60},0\n{2**60 + 1},1\n"


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ("id,score\na,0.5\nb,NaN\n", "'NaN' is not a number"),
        ("id,score\na,0.5\nb,\n", "the cell is empty"),
        ("score\n0.5\n\n0.2\n", "the cell holds no score"),
        ('score\n0.5\n""\n', "the cell is empty"),
    ],
)
def test_a_missing_score_stops_it(run, rows, problem):
    assert run(rows)[::2] == (2, f"error: in.csv, line 3, column 'score': {problem}.\n")


def test_empty_rows_and_padded_names_are_kept(run):
    assert run(" id ,score\n,\na,0.5\n,\nb,0\n,\n", "--score", "score") == (
        0,
        " id ,score,flagged\n,,\na,0.5,1\n,,\nb,0,0\n,,\n",
        "warning: Rows with every cell empty have no flag: 3.\n",
    )


def test_formulas_stay_text_and_numbers_stay_numbers(run):
    rows = "=id,score\n=1+1,-1e-3\n@x,-5%\n-2+3,+0.5\n+A1,-inf\n-7,0\n"
    assert run(rows, "--score", "score") == (
        0,
        "'=id,score,flagged\n'=1+1,-1e-3,0\n'@x,-5%,0\n'-2+3,+0.5,1\n'+A1,-inf,0\n-7,0,0\n",
        "warning: Cells that a spreadsheet would run as formulas got a leading apostrophe: 5. "
        "To copy them unchanged, pass --verbatim.\n",
    )


def test_a_late_first_score_is_pointed_out(run):
    warning = "warning: The first score is on line 3: none above it was counted.\n"
    assert run("score\n\n0.5\n", "--score", "1") == (0, "score,flagged\n0.5,1\n", warning)
    assert run("score\n0.5\n", "--score", "1")[2] == ""


def test_a_key_that_comes_late_is_never_lost(run):
    rows = '{"score": 0.5}\n' * 1000 + '{"score": 0, "note": "late"}\n'
    assert run(rows)[::2] == (
        2,
        "error: in.csv, line 1001 has the key 'note', which the first 1,000 records lack, so the "
        "output has no column for it. Give the first record that key too, with the value null.\n",
    )
    status, out, _ = run(rows.replace("}", ', "note": null}', 1))
    assert (status, out.splitlines()[-1]) == (0, "0,late,0")


def test_joined_files_that_end_in_totals(run):
    assert run("id,score\n1,0.5\nid,score\n2,0.01\nTotal,0.6\n") == (
        0,
        "id,score,flagged\n1,0.5,1\n2,0.01,0\nTotal,0.6,1\n",
        "warning: in.csv, line 5, column 'id': 'Total' seems to start a row of totals, which was "
        "treated as a case.\n"
        "note: Repeats of the header, as on line 3, were skipped.\n"
        "note: Assumed --score 'score'.\n",
    )
    assert run("kind,score\nsum,0.5\nsum,0.1\n", "--score", "score")[2] == ""


def test_it_streams(run, monkeypatch):
    written = []
    monkeypatch.setattr(apply, "write_data", written.append)
    assert run("id,score\n" + "a,0.5\n" * 1200 + "b,oops\n")[0] == 2
    assert [batch.count("\n") for batch in written] == [500, 500]


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("score,flagged", "in.csv already has a column 'flagged'. Name the new one with --column."),
        ("score,prob", "Name the scores with --score. The columns of in.csv are 'score', 'prob'."),
        ("a,b", "Name the scores with --score. The columns of in.csv are 'a', 'b'."),
    ],
)
def test_refusals(run, header, message):
    assert run(f"{header}\n0.5,1\n") == (2, "", f"error: {message}\n")


def test_a_file_that_is_no_rule(run):
    assert run("score\n0.5\n", rule="in.csv")[::2] == (
        2,
        "error: in.csv: This is not a stored clfmetrics.rule: it is not valid JSON at line 1, "
        "column 1. Check where it is from.\n",
    )
