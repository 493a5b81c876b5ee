import subprocess
import sys
import tarfile
import tomllib
from importlib.metadata import version
from pathlib import Path
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

from tests.processes import ROOT, program, serving


def test_the_wheel_alone_serves_its_games_and_its_description(tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--sdist", "--wheel"]
    subprocess.run([*build, "-o", tmp_path, ROOT], check=True)
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as source:
        names = {Path(name).name for name in source.getnames()}
    assert {"hatch_build.py", "alphabeta.pyx", "table.pxi", "position.pxd", "kernel.h"} <= names
    [wheel] = tmp_path.glob("bestmove-*.whl")
    site = tmp_path / "site"
    ZipFile(wheel).extractall(site)
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {
        *("bestmove", "bestmove_cli", "bestmove_registry", "bestmove_service", "bestmove_training")
    }

    command = [sys.executable, "-m", "bestmove_cli", "serve"]
    with serving(tmp_path, command=command, PYTHONPATH=str(site)) as service:
        for game in ("solitaire", "tic-tac-toe", "chess"):
            assert service.get(f"/best-move?game={game}").json()["action"] is not None
        assert service.get("/openapi.yaml").content == (ROOT / "openapi.yaml").read_bytes()
        for path in ("/docs", "/", "/web/main.js", "/web/board/board.js", "/web/games/chess.js"):
            assert service.get(path).status_code == 200
    assert (site / "bestmove_service/openapi.yaml").read_bytes() == (
        ROOT / "openapi.yaml"
    ).read_bytes()


@pytest.mark.parametrize("name", ["a2wsgi", "prometheus-client", "uvicorn", "uvicorn-worker"])
def test_a_package_whose_internals_we_use_is_held_to_the_minor_version_that_is_tested(name):
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    [allowed] = [each.specifier for each in map(Requirement, declared) if each.name == name]
    tested = Version(version(name))
    assert (tested in allowed, f"{tested.major}.{tested.minor + 1}" in allowed) == (True, False)


def test_make_run_says_that_it_is_installing_and_shows_pips_progress(tmp_path):
    plan = [program("make"), "--dry-run", "run", f"VENV={tmp_path}"]
    steps = subprocess.check_output(plan, cwd=ROOT, text=True)
    assert ("Installing bestmove" in steps, "--quiet" in steps) == (True, False)
