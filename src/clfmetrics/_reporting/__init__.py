"""From rows to a report: `evaluation` builds the models, `summary` measures them as plain data,
`layout` arranges that data in sections, and `formats` and `page` write the sections out.
"""

from .evaluation import evaluate
from .formats import csv_text
from .report import Report

__all__ = ["Report", "csv_text", "evaluate"]
