"""What is wrong with a model or its test set, and what to try. `reweighted` is for reports."""

from .deferral import Coverage, Deferral, coverage
from .dispatch import diagnose
from .finding import Finding
from .gaps import Gap, group_gaps
from .mixes import reweighted
from .overrides import ClassEffect, OverrideEffect, override_effect
from .suspects import Suspect, suspected_mislabels

__all__ = [
    "ClassEffect",
    "Coverage",
    "Deferral",
    "Finding",
    "Gap",
    "OverrideEffect",
    "Suspect",
    "coverage",
    "diagnose",
    "group_gaps",
    "override_effect",
    "reweighted",
    "suspected_mislabels",
]
