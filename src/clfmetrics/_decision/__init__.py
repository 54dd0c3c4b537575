"""From a requirement to a threshold, and from a threshold to a rule that can be shipped.

A good order to read it in: `constraints`, `goal`, `search`, `choice`, `guarantee`, `rule`.
"""

from __future__ import annotations

from .choice import Choice, choose_threshold
from .constraints import Constraint, parse_constraint, parse_constraints, split_constraint
from .cost import Cost

__all__ = [
    "Choice",
    "Constraint",
    "Cost",
    "Rule",
    "choose_threshold",
    "cost_curves",
    "cross_validate_threshold",
    "parse_constraint",
    "parse_constraints",
    "rank_models",
    "roc_hull",
    "split_constraint",
]

# These need json, dataclasses or fractions, which take longer to import than most searches do.
_LAZY = {
    "Rule": "rule",
    "cost_curves": "hull",
    "cross_validate_threshold": "folds",
    "rank_models": "models",
    "roc_hull": "hull",
}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .folds import cross_validate_threshold
    from .hull import cost_curves, roc_hull
    from .models import rank_models
    from .rule import Rule
else:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_LAZY[name]}", __name__), name)
