import os

import pytest
from click.testing import CliRunner

from bestmove_cli.main import main


@pytest.fixture
def bestmove(tmp_path, monkeypatch):
    """Runs the command in this process, in an empty folder that is also its home."""
    for name in [name for name in os.environ if name.startswith("BESTMOVE_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("BESTMOVE_HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return lambda *words, **env: CliRunner().invoke(main, words, env=env, catch_exceptions=False)
