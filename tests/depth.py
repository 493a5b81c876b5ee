"""How thorough the tests are. `make test-deep` raises TEST_DEPTH, which every sample follows."""

import os

DEPTH = int(os.environ.get("TEST_DEPTH", "1"))


def scaled(count):
    return count * DEPTH


def one_in(step, items):
    """Every `step`th item, and a larger share at a greater depth."""
    return list(items)[:: max(1, step // DEPTH)]
