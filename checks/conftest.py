"""Checks that need peers, browsers, engines or the data in ../shared. They never skip."""

import csv
from pathlib import Path

import pytest

import tests.conftest  # noqa: F401  (seeds Hypothesis)


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).resolve().parents[2] / "shared"
    assert folder.is_dir(), f"these checks need the reference data in {folder}"
    return folder


@pytest.fixture(scope="session")
def shared_csv(shared):
    def read(name):
        with open(shared / "data" / name, newline="", encoding="utf-8") as file:
            header, *rows = csv.reader(file)
        return dict(zip(header, map(list, zip(*rows))))

    return read
