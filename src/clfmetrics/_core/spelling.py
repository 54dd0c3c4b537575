"""A label that arrives as text, in a file or a reply. Nothing else in the core needs this."""

from __future__ import annotations

_WHOLE = r"[-+]?(0|[1-9][0-9]{0,39})([.,]0{1,2}|\.0+)?"
_SCIENTIFIC = r"-?[0-9](\.[0-9]+)?[eE][-+](0[0-9]|1[0-4])"
_BOOLEANS = {"true": True, "false": False}


def read_label(spelt: str) -> bool | int | str:
    """One label on its own: a Boolean, a whole number, or else text.

    >>> [read_label(text) for text in ("TRUE", "1.0", "1.000e+00", "007", "1.10", " spam ")]
    [True, 1, 1, '007', '1.10', 'spam']
    """
    import re
    from unicodedata import normalize

    text = normalize("NFC", spelt).strip().strip("\0\ufeff")
    if re.fullmatch(_WHOLE, text):
        return int(text.replace(",", ".").partition(".")[0])
    if re.fullmatch(_SCIENTIFIC, text) and float(text).is_integer():
        return int(float(text))
    return _BOOLEANS.get(text.lower(), text)
