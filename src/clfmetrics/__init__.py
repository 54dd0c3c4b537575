"""How good a classifier really is, and which threshold to ship.

>>> from clfmetrics import Sweep
>>> sweep = Sweep.from_scores([1, 1, 0, 1, 0], [0.9, 0.7, 0.6, 0.4, 0.2])
>>> sweep.at(0.5).recall
0.666...
"""

from __future__ import annotations

from ._core import (
    BinaryConfusion,
    BinnedSweep,
    ClassProbabilities,
    ConfusedPair,
    ConfusionMatrix,
    Curve,
    InfeasibleError,
    InputError,
    MetricsError,
    MetricsWarning,
    MultiLabelConfusion,
    Sweep,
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

__version__ = "0.1.0"

# So that a traceback says clfmetrics.InputError, and not the private module that defines it.
MetricsError.__module__ = InputError.__module__ = InfeasibleError.__module__ = __name__
MetricsWarning.__module__ = __name__

# Everything else loads on first use. A new name goes in _LAZY, in __all__ and in the imports below.
_LAZY = {
    "_stats": "BaselineTest Calibration CalibrationBin Comparison Interval baseline_test "
    "calibration compare_independent compare_labels compare_scores interval",
    "_decision": "Choice ConstraintCheck Cost CostCurves CostRange CrossValidation ModelRanking "
    "RankedModel Rule RuleCheck choose_threshold cost_curves "
    "cross_validate_threshold rank_models roc_hull",
    "_diagnosis": "ClassEffect Coverage Deferral Finding Gap OverrideEffect Suspect coverage "
    "diagnose group_gaps override_effect suspected_mislabels",
    "_reporting": "Report evaluate",
    "_verify": "Endpoint Verification verify",
}
_SUBPACKAGES = ("compat", "examples", "plot")

__all__ = [
    "BaselineTest",
    "BinaryConfusion",
    "BinnedSweep",
    "Calibration",
    "CalibrationBin",
    "Choice",
    "ClassEffect",
    "ClassProbabilities",
    "Comparison",
    "ConfusedPair",
    "ConfusionMatrix",
    "ConstraintCheck",
    "Cost",
    "CostCurves",
    "CostRange",
    "Coverage",
    "CrossValidation",
    "Curve",
    "Deferral",
    "Endpoint",
    "Finding",
    "Gap",
    "InfeasibleError",
    "InputError",
    "Interval",
    "MetricsError",
    "MetricsWarning",
    "ModelRanking",
    "MultiLabelConfusion",
    "OverrideEffect",
    "RankedModel",
    "Report",
    "Rule",
    "RuleCheck",
    "Suspect",
    "Sweep",
    "Verification",
    "accuracy",
    "average_precision",
    "balanced_accuracy",
    "baseline_test",
    "brier",
    "calibration",
    "choose_threshold",
    "compare_independent",
    "compare_labels",
    "compare_scores",
    "cost_curves",
    "coverage",
    "cross_validate_threshold",
    "diagnose",
    "evaluate",
    "f1",
    "fbeta",
    "group_gaps",
    "interval",
    "log_loss",
    "mcc",
    "override_effect",
    "precision",
    "rank_models",
    "recall",
    "roc_auc",
    "roc_hull",
    "specificity",
    "suspected_mislabels",
    "verify",
]


def _can_verify() -> bool:
    """Whether this copy has its network code, which may be deleted."""
    from importlib.util import find_spec

    spec = find_spec("._verify", __name__)
    return bool(spec and spec.origin)  # A folder left with only its cache has no origin.


TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._decision import (
        Choice,
        ConstraintCheck,
        Cost,
        CostCurves,
        CostRange,
        CrossValidation,
        ModelRanking,
        RankedModel,
        Rule,
        RuleCheck,
        choose_threshold,
        cost_curves,
        cross_validate_threshold,
        rank_models,
        roc_hull,
    )
    from ._diagnosis import (
        ClassEffect,
        Coverage,
        Deferral,
        Finding,
        Gap,
        OverrideEffect,
        Suspect,
        coverage,
        diagnose,
        group_gaps,
        override_effect,
        suspected_mislabels,
    )
    from ._reporting import Report, evaluate
    from ._stats import (
        BaselineTest,
        Calibration,
        CalibrationBin,
        Comparison,
        Interval,
        baseline_test,
        calibration,
        compare_independent,
        compare_labels,
        compare_scores,
        interval,
    )
    from ._verify import Endpoint, Verification, verify
else:
    _PUBLIC = __all__
    del __all__  # Worked out when asked for, since that takes a look at the disk.

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name == "__all__":
            lost = [] if _can_verify() else _LAZY["_verify"].split()
            return [public for public in _PUBLIC if public not in lost]
        if name in _SUBPACKAGES:
            return import_module(f".{name}", __name__)
        for package, names in _LAZY.items():
            if name in names.split() and (package != "_verify" or _can_verify()):
                globals()[name] = getattr(import_module(f".{package}", __name__), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted([*__getattr__("__all__"), *_SUBPACKAGES, "__version__"])


del TYPE_CHECKING, annotations
