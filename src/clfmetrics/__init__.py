"""How good a classifier really is, and which threshold to ship."""

__version__ = "0.1.0"
