"""Small data sets for learning and teaching. All are synthetic: no real message, no real model.

The same seed gives the same rows on every machine and version of Python.
"""

from ._synthetic import Sample, intents, scored, spam

__all__ = ["Sample", "intents", "scored", "spam"]
