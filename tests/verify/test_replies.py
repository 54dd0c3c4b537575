"""Templates, reply paths, and the forms that an answer takes."""

import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clfmetrics import Endpoint, InputError
from clfmetrics._verify.replies import Answer, Failure, Paths, answer
from clfmetrics._verify.template import Template

URL = "http://models.invalid/"
BATCH = '["{{input}}", "..."]'
WORDS = st.sampled_from(["label", "score", "a", "0", "...", "{{input}}", "{{count}}", "\ud800"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS | st.just(10**400),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)


@pytest.mark.parametrize(
    ("value", "label", "score"),
    [
        ("cat", "cat", None),
        (["cat"], "cat", None),
        (2.0, 2, None),
        (False, False, None),
        ([1], 1, None),
        ((1, 0.9), 1, 0.9),
        (["cat", 0.9], "cat", 0.9),
        ({"label": 0, "score": 1, "took": 3}, 0, 1.0),
        ({"label": "cat", "score": None}, "cat", None),
        ([[{"label": "cat", "score": 0.2}, {"label": "dog", "score": 0.8}]], "dog", 0.8),
        ([["cat", 0.2], ["dog", 0.8]], "dog", 0.8),
        ({"cat": 0.2, "dog": 0.8}, "dog", 0.8),
        ([0.2, 0.5, 0.3], 1, 0.5),
        ([0.5, 0.5], 0, 0.5),
        ([1, 1e-20], 0, 1.0),
        ([-3.0, 2.5], 1, 2.5),
    ],
)
def test_forms_of_an_answer(value, label, score):
    assert answer(value) == Answer(label, score)


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        (None, "found no label in None"),
        ([], "found no label in a list of 0"),
        ([0.93], "0.93 is not a label: it looks like a score"),
        ((0.2, 0.8), "0.2 is not a label: it looks like a score"),
        ([1, 0.9], "[1, 0.9] may be a label and its score, or two scores"),
        ({"class": 1, "p": 0.9}, "found no label in an object with the keys 'class', 'p'"),
        ({"class": 0, "p": 0.99}, "found no label in an object with the keys 'class', 'p'"),
        (["cat", "dog"], "a score must be a finite number, not 'dog'"),
        ([0.5, float("nan")], "a score must be a finite number, not nan"),
        ([{"label": "cat"}, {"label": "dog"}], "a score must be a finite number, not None"),
        (" ", "a label must be 1 to 1,000 characters of valid text"),
        ("x" * 1001, "a label must be 1 to 1,000 characters of valid text"),
        ("\ud800", "a label must be 1 to 1,000 characters of valid text"),
    ],
    ids=range(13),
)
def test_what_might_be_misread_is_a_failure(value, reason):
    assert str(answer(value)) == reason


def test_paths_follow_keys_and_positions_and_fail_one_sample_at_a_time():
    paths = Paths("out.0.*.name", "p.*", batched=True)
    reply = {"out": [[{"name": "a"}, {"error": "x"}, {"name": 7}]], "p": [0.5, 0.6, [0.1, 0.9]]}
    first, second, third = paths.read(json.dumps(reply).encode(), 3)
    assert (first, third) == (Answer("a", 0.5), Answer(7, 0.9))
    assert str(second) == "the reply has no 'name' in an object with the keys 'error'"


@given(VALUES, st.sampled_from([None, "a", "0", "*", "a.*.0"]))
def test_any_reply_gives_answers_or_failures(reply, path):
    try:
        outcomes = Paths(path, None, batched="*" in str(path)).read(json.dumps(reply).encode(), 1)
    except Failure as failure:
        outcomes = [failure]
    (outcome,) = outcomes
    assert isinstance(outcome, Failure) or answer(outcome.label, outcome.score) == outcome


@given(VALUES)
def test_any_template_is_refused_or_carries_the_sample(tree):
    try:
        template = Template(tree)
    except InputError:
        return
    assert '"the \\"sample\\""' in json.dumps(json.loads(template.fill(['the "sample"'])))


def test_a_sample_may_be_any_json():
    body = Template({"x": "{{input}}", "y": "is {{input}}"}).fill([{"age": [1, None]}])
    assert json.loads(body) == {"x": {"age": [1, None]}, "y": 'is {"age": [1, null]}'}


PLACES = '\nWrite "{{input}}" for one sample, or ["{{input}}", "..."] for a batch.'
NESTING = 'The template may nest 50 levels deep, with no "..." inside another.'
BAD_URL = "The URL must look like http://HOST:PORT/PATH or https://HOST/PATH, with no spaces."
BAD_JSON = "Unexpected 'x'" if sys.implementation.name == "pypy" else "Expecting value"
SHOWN = (
    "The URL holds a password or variable before its query, where it would be shown.\n"
    "Send secrets in a header, such as 'Authorization: Bearer ${TOKEN}'."
)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *[
            ({"url": url}, BAD_URL)
            for url in ("", None, "a:80", "file:///a", "http://a:b", "http://a/ b", "http://a..b")
        ],
        ({"url": "http://a/\r\nX: y"}, BAD_URL),
        ({"url": "http://ann:password@a/"}, SHOWN),
        ({"url": "http://a/${KEY}"}, SHOWN),
        (
            {"template": '{"text": x}'},
            f"The template is not JSON: {BAD_JSON}: line 1 column 10 (char 9).\n"
            'Placeholders go inside quotes: {"text": "{{input}}"}.',
        ),
        ({"template": "{}"}, "The template has no place for the sample." + PLACES),
        ({"template": ["{{text}}"]}, "The template has the unknown placeholder {{text}}." + PLACES),
        (
            {"template": f'["{{{{input}}}}", {BATCH}]'},
            "The template mixes one sample with a batch." + PLACES,
        ),
        ({"template": f'[{BATCH}, "..."]'}, NESTING),
        ({"template": "[" * 60 + '"{{input}}"' + "]" * 60}, NESTING),
        (
            {"label_path": "out.*"},
            "The reply path 'out.*' does not fit the template.\n"
            'Join keys and positions with dots, and use no *, as in "out.0". '
            'Or make the template a batch: ["{{input}}", "..."].',
        ),
        (
            {"template": BATCH, "score_path": "out"},
            "The reply path 'out' does not fit the template.\nJoin keys and positions with dots, "
            'and use one * for the batch, as in "predictions.*".',
        ),
        (
            {"headers": {"X-Api-Key": "hunter2"}},
            "The header X-Api-Key must take its secret from an environment variable.\n"
            "Write 'X-Api-Key: ${NAME}' or 'X-Api-Key: Bearer ${NAME}', in single quotes.",
        ),
        (
            {"headers": {"Bearer hunter2": ""}},
            "A header must look like 'Name: value', with no spaces in its name.",
        ),
        ({"headers": {"X": "a\nY: b"}}, "The header X must be one line of ASCII text."),
        (
            {"headers": {"content-length": "1"}},
            "The header content-length is set for you. Leave it out.",
        ),
        ({"timeout": 0}, "timeout is 0. Pass a number from 0.001 to 86,400."),
    ],
)
def test_a_bad_endpoint_is_refused(options, message):
    with pytest.raises(InputError) as error:
        Endpoint(**{"url": URL, **options})
    assert str(error.value) == message


def test_an_endpoint_is_read_only():
    with pytest.raises(AttributeError):
        Endpoint(URL).url = "file:///a"
