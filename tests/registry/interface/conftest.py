"""What every `Registry` does: on SQLite, on PostgreSQL, and through the HTTP client."""

import pytest

from bestmove import BestmoveError
from bestmove_registry.auth.scopes import Scope
from bestmove_registry.remote.client import RemoteRegistry
from bestmove_service.app import create_app
from bestmove_service.inference.models import Models
from bestmove_service.settings import Settings
from tests.onnx_models import perfect
from tests.positions import TIC_TAC_TOE as GAME
from tests.processes import serving_app

EVERY_REGISTRY = pytest.mark.parametrize(
    ("location", "remote"),
    [("sqlite", False), ("postgres", False), ("sqlite", True)],
    ids=["sqlite", "postgres", "http"],
    indirect=["location"],
)


@pytest.fixture
def ours(registry, location, remote):
    if not remote:
        yield registry
        return
    with serving_app(create_app(Settings(location), registry, Models(registry))) as address:
        yield RemoteRegistry(address, registry.tokens.create("ops", [Scope.OPERATE]))


@pytest.fixture
def stocked(ours):
    """Versions 2, 3 and 4 pass the gate."""
    for number in (2, 3, 4):
        ours.push(GAME, perfect(number), {})
    return ours


def refused(code, cause=""):
    return pytest.raises(BestmoveError, match=cause or None, check=lambda error: error.code == code)


def codes(verdict):
    return [reason["code"] for reason in verdict["reasons"]]


def moves(registry):
    return [
        (each["event"], each["alias"], each["from"], each["to"]) for each in registry.history(GAME)
    ]
