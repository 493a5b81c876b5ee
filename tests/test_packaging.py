import subprocess
import sys
from zipfile import ZipFile

from tests.processes import ROOT, serving


def test_the_wheel_alone_serves_both_games_and_its_description(tmp_path):
    # By way of the source archive, as a release would be built.
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path, ROOT], check=True
    )
    [wheel] = tmp_path.glob("bestmove-*.whl")
    site = tmp_path / "site"
    ZipFile(wheel).extractall(site)
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {
        *("bestmove", "bestmove_cli", "bestmove_registry", "bestmove_service", "bestmove_training")
    }

    command = [sys.executable, "-m", "bestmove_cli", "serve"]
    with serving(tmp_path, command=command, PYTHONPATH=str(site)) as service:
        for game in ("solitaire", "tic-tac-toe"):
            assert service.get(f"/best-move?game={game}").json()["action"] is not None
        assert service.get("/openapi.yaml").content == (ROOT / "openapi.yaml").read_bytes()
        for path in ("/docs", "/", "/web/main.js", "/web/board/board.js", "/web/styles/base.css"):
            assert service.get(path).status_code == 200
    assert (site / "bestmove_service/openapi.yaml").read_bytes() == (
        ROOT / "openapi.yaml"
    ).read_bytes()
