"""From rows to a report, in reading order.

1. `evaluation` checks the caller's columns, and makes a `model` of each.
2. `measures` and `summary` turn the models into plain data, which is the report's JSON.
3. `layout` arranges that data in sections of paragraphs, bullet points and tables.
4. `formats` and `page` write the sections out, for a `report`.
"""

from .evaluation import evaluate
from .formats import csv_text
from .report import Report

__all__ = ["Report", "csv_text", "evaluate"]
