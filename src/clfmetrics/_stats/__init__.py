"""How sure a number is: intervals, tests between models, and calibration.

`closed_form`, `auc_variance` and `paired_delong` are for the rest of the package.
"""

from .baseline import BaselineTest, baseline_test
from .comparing import compare_independent, compare_labels, compare_scores
from .delong import auc_variance, paired_delong
from .intervals import closed_form, interval
from .reliability import Calibration, CalibrationBin, calibration
from .results import Comparison, Interval

__all__ = [
    "BaselineTest",
    "Calibration",
    "CalibrationBin",
    "Comparison",
    "Interval",
    "auc_variance",
    "baseline_test",
    "calibration",
    "closed_form",
    "compare_independent",
    "compare_labels",
    "compare_scores",
    "interval",
    "paired_delong",
]
