import subprocess
import sys
from zipfile import ZipFile

from tests.databases import open_registry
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


def test_without_the_chess_extra_the_other_games_are_served_and_it_says_why(tmp_path):
    open_registry(tmp_path / "registry.sqlite").database.disconnect()  # with a chess model in it
    hidden = "import sys; sys.modules['cozy_chess'] = None; import bestmove_cli.main as m; m.main()"
    with (
        (tmp_path / "log").open("w") as log,
        serving(tmp_path, command=[sys.executable, "-c", hidden, "serve"], stderr=log) as service,
    ):
        assert service.get("/best-move?game=checkers").status_code == 200
        assert service.get("/readyz").status_code == 200
        refusal = service.get("/best-move?game=Chess").json()
    assert refusal["code"] == "unknown_game"
    assert 'pip install ".[chess]"' in refusal["detail"]
    assert "`chess` extra" in (tmp_path / "log").read_text()
