import json
import signal
import subprocess

import pytest

from tests.depth import deep
from tests.processes import BIN, environment, free_port

WORDS = [
    "train",
    "chess",
    "--games",
    "3",
    "--depth",
    "1",
    "--hidden",
    "8",
    "--no-grade",
    "--progress",
    "json",
]

pytestmark = pytest.mark.usefixtures("stockfish")


def on_two_machines(tmp_path, *words):
    """Two launchers on loopback, each with a folder of its own."""
    meeting = ["--nnodes", "2", "--master-addr", "127.0.0.1", "--master-port", str(free_port())]
    for rank in "01":
        (home := tmp_path / rank).mkdir(exist_ok=True)
        yield subprocess.Popen(
            [BIN / "torchrun", *meeting, "--node-rank", rank, "-m", "bestmove_cli", *WORDS, *words],
            cwd=home,
            env=environment(home, GLOO_SOCKET_IFNAME="lo"),
            stderr=subprocess.PIPE,
            text=True,
        )


@deep
def test_two_processes_share_a_run_that_the_first_alone_keeps_and_resumes(tmp_path):
    leader, helper = on_two_machines(tmp_path, "--rounds", "3")
    next(line for line in leader.stderr if '"round":1,' in line)
    helper.send_signal(signal.SIGTERM)
    assert "Stopped after round" in leader.communicate(timeout=120)[1]
    helper.communicate(timeout=120)
    assert (tmp_path / "0/chess.onnx.checkpoint").exists()

    processes = list(on_two_machines(tmp_path, "--resume"))
    said = [each.communicate(timeout=300)[1] for each in processes]
    assert [each.returncode for each in processes] == [0, 0], said
    assert ['"round":3,' in each for each in said] == [True, False]
    card = json.loads((tmp_path / "0/chess.json").read_text())
    assert (card["training"]["episodes"], len(card["curve"])) == (9, 3)
    assert (tmp_path / "0/chess.onnx").exists()
    assert list((tmp_path / "1").glob("chess*")) == []
