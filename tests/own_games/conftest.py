"""Games from outside the project, installed as their authors would."""

import re
import subprocess
import sys

import pytest

from bestmove.games.catalogue import installed
from tests.cli.conftest import bestmove  # noqa: F401
from tests.processes import ROOT

GUIDE = (ROOT / "docs/own-games.md").read_text()
STONES, _ = re.findall("```python\n(.*?)```", GUIDE, re.DOTALL)
_, SIX_BY_SIX = re.findall("```toml\n(.*?)```", GUIDE, re.DOTALL)


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    """A folder in which pip has installed examples/connect-four."""
    site = tmp_path_factory.mktemp("example")
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-build-isolation", "--no-index"]
    subprocess.run([*install, "--target", site, ROOT / "examples/connect-four"], check=True)
    return site


class Site:
    """Where this process, and those that it starts, find packages and boards."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.monkeypatch = folder, monkeypatch
        folder.mkdir()
        self.use(folder)
        monkeypatch.setenv("BESTMOVE_BOARDS", str(folder))

    def use(self, folder):
        self.monkeypatch.syspath_prepend(folder)
        self.monkeypatch.setenv("PYTHONPATH", str(folder), prepend=":")
        installed.cache_clear()

    def package(self, name, source, target="Stones"):
        (info := self.folder / f"{name}-1.dist-info").mkdir(exist_ok=True)
        (info / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[bestmove.games]\n{name} = {name}:{target}\n")
        (self.folder / f"{name}.py").write_text(source)
        sys.modules.pop(name, None)
        self.use(self.folder)

    def board(self, name, saved):
        (self.folder / name).write_bytes(saved if isinstance(saved, bytes) else saved.encode())
        installed.cache_clear()

    def faults(self):
        return [fault.summary for fault in installed().faults]


@pytest.fixture
def site(tmp_path, monkeypatch, bestmove):  # noqa: F811
    yield Site(tmp_path / "site", monkeypatch)
    installed.cache_clear()
