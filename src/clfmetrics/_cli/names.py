"""What people call their columns."""

from __future__ import annotations

import re
from unicodedata import normalize

_TRUTH = {"true", "truth", "actual", "gold", "expected", "observed", "reference", "gt", "ytrue"}
_LABEL = {"label", "labels", "class", "target", "y", "outcome", "category", "intent"}
_PRED = {"pred", "preds", "predicted", "prediction", "predictions", "ypred", "yhat", "hat"}
_SCORE = {"score", "scores", "prob", "probs", "proba", "probability", "logit", "yscore", "p"}


def words(name: str) -> list[str]:
    """A name without its case, spacing and punctuation.

    >>> words("trueLabel"), words(" True_label ")
    (['true', 'label'], ['true', 'label'])
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", normalize("NFKC", name))
    return re.findall(r"[^\W_]+", spaced.casefold())


def folded(name: str) -> str:
    """The form in which two spellings of one name are equal."""
    return "".join(words(name)) or name


def role(name: str) -> str | None:
    """What a name suggests: 'truth', 'label' (probably truth), 'pred', 'score', 'confidence'."""
    parts = words(name)
    if not 0 < len(parts) <= 4:
        return None
    if {"confidence", "conf"}.intersection(parts):
        return "confidence"
    if _SCORE.intersection(parts):
        return "score"
    if _PRED.intersection(parts):
        return "pred"
    if _TRUTH.intersection(parts):
        return "truth"
    return "label" if _LABEL.issuperset(parts) or parts == ["y", "test"] else None
