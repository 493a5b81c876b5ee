import pytest
from hypothesis import settings

from bestmove_registry.store import Registry
from tests.processes import serving

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def registry_file(tmp_path):
    return tmp_path / "registry.sqlite"


@pytest.fixture
def registry(registry_file):
    return Registry(registry_file)


@pytest.fixture(scope="session")
def live(tmp_path_factory):
    """`bestmove serve` with the starters, for tests that change nothing."""
    with serving(tmp_path_factory.mktemp("live")) as service:
        yield service
