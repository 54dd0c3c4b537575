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
    "ConstraintCheck",
    "Cost",
    "CostCurves",
    "CostRange",
    "CrossValidation",
    "ModelRanking",
    "RankedModel",
    "Rule",
    "RuleCheck",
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
    "check": ("ConstraintCheck", "RuleCheck"),
    "folds": ("CrossValidation", "cross_validate_threshold"),
    "hull": ("CostCurves", "CostRange", "cost_curves", "roc_hull"),
    "models": ("ModelRanking", "RankedModel", "rank_models"),
    "rule": ("Rule",),
}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .check import ConstraintCheck, RuleCheck
    from .folds import CrossValidation, cross_validate_threshold
    from .hull import CostCurves, CostRange, cost_curves, roc_hull
    from .models import ModelRanking, RankedModel, rank_models
    from .rule import Rule
else:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for module, names in _LAZY.items():
            if name in names:
                return getattr(import_module(f".{module}", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
