"""How thorough the tests are. `make test-deep` raises TEST_DEPTH, which every sample follows."""

import os

import pytest

DEPTH = int(os.environ.get("TEST_DEPTH", "1"))

deep = pytest.mark.skipif(DEPTH == 1, reason="`make test-deep` runs it")


def scaled(count):
    return count * DEPTH


def one_in(step, items):
    """Every `step`th item, and a larger share at a greater depth."""
    return list(items)[:: max(1, step // DEPTH)]
