"""The library's messages speak of arguments and classes. Here they come to speak of flags."""

from __future__ import annotations

import re

_FLAGS = {"y_true": "--truth", "y_pred": "--pred", "scores": "--score"}
_ARGUMENT = re.compile(
    r"^(y_true|y_pred|scores|probabilities|confidence|labels|mix|threshold|multilabel"
    r"|workers|batch_size|rate|retries|timeout|max_reply_bytes)"
    r"(?:\[(\D[^\]]*|\d+(?=\]\[))\])?(?:\[(\d+)\])?"
    r"(?= (is|has|repeats|needs scores|compares) )"
)
# Each is matched where the library puts it, so that the user's own text is left alone.
_PHRASES = {
    r"Read it from a Sweep, or use(?= a metric such as 'f1' here\.$)": "Use",
    r"; for scores that stand alone, build a Sweep for each\.$": ", or one of them as --score.",
    r"; to fold some together, use relabel afterwards\.$": ".",
    r"(?<=which is not in )labels(?=\. List)": "--labels",
    r"(?<=probability\. If it is, pass it as )scores\.$": "--score.",
    r"Read calibration\(sweep\)\.ece\.$": "Only a report on scores for one class has it.",
    r"Pass both, or leave it out\.$": "Give --score and --positive, or leave it out.",
    r"(?<=so it cannot take )cost\.$": "--cost.",
    r"^confidence and before .*": "--confidence and --before each need exactly one --pred column.",
    r"^A Cost needs a positive class\. .*": "--cost with fp and fn needs --positive. "
    'Or give the cost of each pair, as in "cat>dog=5,dog>cat=1".',
    r"Give a threshold(?= that was chosen on other rows\.$)": "Give a --threshold",
    r"(?<=--rename THEIRS=YOURS) \(rename=\{\.\.\.\}\)|(?<=--restart) \(restart=True\)": "",
}


def for_the_shell(message: str) -> str:
    """Reword a message for someone who typed flags, and who counts rows from 1.

    >>> for_the_shell("probabilities['cat'][0] is 2.0, but a probability lies from 0 to 1.")
    "--probabilities 'cat' (item 1) is 2.0, but a probability lies from 0 to 1."
    """
    for pattern, phrase in _PHRASES.items():
        message = re.sub(pattern, phrase, message)
    message = re.sub(r"(?<=^The probabilities of row )\d+", lambda m: str(int(m[0]) + 1), message)
    return _ARGUMENT.sub(_as_flag, message)


def _as_flag(match: re.Match[str]) -> str:
    name, key, position = match.group(1, 2, 3)
    flag = _FLAGS.get(name, f"--{name.replace('_', '-')}") + (f" {key}" if key else "")
    return f"{flag} (item {int(position) + 1:,})" if position else flag
