import subprocess

import torch

from bestmove_training.distributed import SINGLE_PROCESS, ProcessGroup
from tests.processes import BIN, environment, free_port

SCRIPT = """
import sys, torch
from bestmove import find_game
from bestmove_training.distributed import joined_group
from bestmove_training.starting import start_run
from bestmove_training.plans import make_plan

plan = make_plan(find_game("checkers"), {"rounds": 1, "games": 8, "hidden": (8,)}, str)
with joined_group() as group:
    [progress] = run = start_run(plan, group=group)
    saved = run.learner.save()["network"], progress.curve[0]["plies"]
    torch.save(saved, f"{sys.argv[1]}/{group.rank}")
"""


def test_processes_play_different_games_and_end_with_the_same_weights(tmp_path):
    (script := tmp_path / "script.py").write_text(SCRIPT)
    meeting = ["--master-addr", "127.0.0.1", "--master-port", str(free_port())]
    command = [BIN / "torchrun", *meeting, "--nproc-per-node", "2", script, tmp_path]
    subprocess.run(command, env=environment(tmp_path, GLOO_SOCKET_IFNAME="lo"), check=True)
    (weights, plies), (others, other_plies) = (torch.load(tmp_path / rank) for rank in "01")
    assert plies != other_plies
    torch.testing.assert_close(weights, others, rtol=0, atol=0)


def test_games_are_dealt_out_whole():
    assert [ProcessGroup(rank, 3).part(8) for rank in range(3)] == [3, 3, 2]
    assert (ProcessGroup(2, 3).part(1), SINGLE_PROCESS.part(0)) == (1, 0)
