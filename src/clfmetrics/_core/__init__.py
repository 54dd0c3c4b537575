"""The core: rows are checked once, reduced to counts, and every metric reads the counts.

It imports nothing from the rest of the package, and works if this folder is copied alone.
A good order to read it in: `formulas`, `confusion`, `matrix`, `ranking`, `areas`, `sweep`.
`binned`, `probabilities` and `multilabel` build on those, and can wait.

Each file sets its own `TYPE_CHECKING = False`, which type checkers understand, because importing
`typing` would take longer than importing the whole core.
"""

from .binned import BinnedSweep
from .confusion import BinaryConfusion
from .curves import Curve
from .errors import InfeasibleError, InputError, MetricsError, MetricsWarning
from .functions import (
    accuracy,
    average_precision,
    balanced_accuracy,
    brier,
    f1,
    fbeta,
    log_loss,
    mcc,
    precision,
    recall,
    roc_auc,
    specificity,
)
from .matrix import ConfusedPair, ConfusionMatrix
from .multilabel import MultiLabelConfusion
from .probabilities import ClassProbabilities
from .sweep import Sweep

__all__ = [
    "BinaryConfusion",
    "BinnedSweep",
    "ClassProbabilities",
    "ConfusedPair",
    "ConfusionMatrix",
    "Curve",
    "MultiLabelConfusion",
    "Sweep",
    "InfeasibleError",
    "InputError",
    "MetricsError",
    "MetricsWarning",
    "accuracy",
    "average_precision",
    "balanced_accuracy",
    "brier",
    "f1",
    "fbeta",
    "log_loss",
    "mcc",
    "precision",
    "recall",
    "roc_auc",
    "specificity",
]
