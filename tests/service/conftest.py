import pytest

from bestmove_registry.auth.scopes import Scope
from bestmove_service.app import create_app
from bestmove_service.cache import redis as redis_cache
from bestmove_service.inference.models import Models
from bestmove_service.settings import Settings
from tests.processes import bearer, free_port, redis_server


@pytest.fixture
def models(registry):
    """Loaded once. A test calls `refresh` where a worker would have polled."""
    models = Models(registry)
    models.refresh()
    return models


@pytest.fixture
def make_client(location, registry, models, monkeypatch):
    # One garbage collection in this large process outlasts the real limits.
    monkeypatch.setattr(redis_cache, "SOCKET_SECONDS", 1)
    monkeypatch.setattr(redis_cache, "CALL_SECONDS", 2)
    return lambda **settings: create_app(
        Settings(location, **settings), registry, models
    ).test_client()


@pytest.fixture
def client(make_client):
    """Flask alone, in this process."""
    return make_client()


@pytest.fixture
def redis(tmp_path):
    with redis_server(tmp_path, free_port()) as server:
        yield server


@pytest.fixture
def operator(registry):
    """The header of a token that may do anything."""
    return bearer(registry.tokens.create("ops", [Scope.OPERATE]))
