import json

import pytest
from hypothesis import settings

from bestmove.files import writing
from bestmove.matches.uci import find_engine
from bestmove_registry import grader
from bestmove_registry.records import digest_of
from tests.databases import new_registry, postgres_server
from tests.depth import scaled
from tests.processes import program, serving

LONGEST = ("tests/browser/test_models.py", "tests/test_manual.py", "tests/cli/test_torchrun.py")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=scaled(30)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def examine_once(tmp_path_factory, worker_id):
    """Grades are kept in a folder that all the processes of a run share."""
    ours, examine = tmp_path_factory.getbasetemp(), grader.examine
    folder = ours if worker_id == "master" else ours.parent

    def examine_once(game, model, exam=None):
        if not (saved := folder / f"{game.id}-{game.fingerprint}-{digest_of(model)}.json").exists():
            with writing(saved, replace=True) as file:
                file.write(json.dumps(examine(game, model, exam)).encode())
        return json.loads(saved.read_bytes())

    return examine_once


def pytest_collection_modifyitems(items):
    """The longest go first, so that no process is left to run them alone at the end."""
    items.sort(key=lambda item: not item.nodeid.startswith(LONGEST))


@pytest.fixture
def remembered_exams(monkeypatch, examine_once):
    """Each model sits its real exam, but only once in a run."""
    monkeypatch.setattr(grader, "examine", examine_once)


@pytest.fixture(scope="session")
def postgres():
    with postgres_server() as server:
        yield server


@pytest.fixture
def stockfish(monkeypatch, tmp_path):
    monkeypatch.setenv(
        "XDG_CACHE_HOME", str(tmp_path / "cache")
    )  # for the positions that it labels
    return program("stockfish", find_engine)


@pytest.fixture
def registry_file(tmp_path):
    return tmp_path / "registry.sqlite"


@pytest.fixture
def location(request, registry_file):
    """Where `registry` is: in SQLite, unless the test has `both_databases`."""
    if getattr(request, "param", None) == "postgres":
        postgres = request.getfixturevalue("postgres")
        return (
            postgres.new_registry()
            if "registry" in request.fixturenames
            else postgres.new_database()
        )
    return registry_file


@pytest.fixture
def registry(location, remembered_exams):
    registry = new_registry(location)
    yield registry
    registry.database.disconnect()


@pytest.fixture(scope="session")
def live(tmp_path_factory):
    """`bestmove serve` with the starters, for tests that change nothing."""
    with serving(tmp_path_factory.mktemp("live"), BESTMOVE_LOG_LEVEL="warning") as service:
        yield service
