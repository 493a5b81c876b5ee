import os

import pytest
from click.testing import CliRunner

from bestmove_cli.main import main
from tests.databases import open_registry
from tests.processes import serving


@pytest.fixture
def bestmove(tmp_path, monkeypatch, remembered_exams):
    """Runs the command in this process, in an empty folder that is also its home."""
    for name in [name for name in os.environ if name.startswith("BESTMOVE_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("BESTMOVE_HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return lambda *words, **env: CliRunner().invoke(main, words, env=env, catch_exceptions=False)


@pytest.fixture
def server(tmp_path_factory, bestmove):
    """A service with a registry of its own. `settings(*scopes)` are those of a CI job."""
    home = tmp_path_factory.mktemp("server")
    with serving(home, workers=2, BESTMOVE_LOG_LEVEL="warning") as service:
        service.registry = open_registry(home / "registry.sqlite")

        def settings(*scopes):
            token = service.registry.tokens.create(" ".join(scopes), scopes) if scopes else ""
            return {"BESTMOVE_URL": f"{service.base_url}/ ", "BESTMOVE_TOKEN": f"{token}\n"}

        service.settings = settings
        yield service
