import os
from contextlib import ExitStack
from unittest.mock import Mock

import pytest

from clfmetrics._verify import dispatch, results

from .server import serving


@pytest.fixture(autouse=True)
def direct_and_quick(monkeypatch):
    """Keep the machine's own proxy out of it, shorten the back-off, and skip the slow PNG."""
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "unused.invalid")  # Or macOS and Windows ask the system.
    monkeypatch.setattr(dispatch, "FIRST_PAUSE", 0.001)
    monkeypatch.setattr(results, "plot", Mock())


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(serving(*args, **options))
