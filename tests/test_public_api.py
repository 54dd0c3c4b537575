"""Users' programs depend on every line of public_api.txt. Lines may be added, but never lost."""

from .test_reference import REFERENCE

PINNED = set(REFERENCE["PINNED"].read_text(encoding="utf-8").splitlines())


def test_nothing_public_is_removed_or_changed():
    lost = sorted(PINNED - set(REFERENCE["surface"]()))
    assert lost == [], "if no caller can break, run: python docs/make_reference.py --pin"


def test_nothing_is_public_by_accident():
    new = sorted(set(REFERENCE["surface"]()) - PINNED)
    assert new == [], "if these are meant for good, run: python docs/make_reference.py --pin"
