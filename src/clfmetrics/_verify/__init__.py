"""Test a deployed model. This is the only network code, and the rest works without it."""

from .endpoint import Endpoint
from .results import Verification
from .run import verify

__all__ = ["verify", "Endpoint", "Verification"]
