import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from skl2onnx import to_onnx
from sklearn.tree import DecisionTreeRegressor

from bestmove.errors import InvalidModel
from bestmove.grading.solver import Solution
from bestmove_registry import grader
from bestmove_registry.errors import Overloaded
from tests.onnx_models import endless, greedy, perfect
from tests.positions import TIC_TAC_TOE as GAME
from tests.processes import children, eventually

AS_ON_MACOS = """
import resource

def setrlimit(kind, limits, real=resource.setrlimit):
    if kind == resource.RLIMIT_DATA:
        raise ValueError("current limit exceeds maximum limit")
    real(kind, limits)

resource.setrlimit = setrlimit
"""


def grading_process():
    for pid in children(os.getpid()):
        if b"grader.process" in Path(f"/proc/{pid}/cmdline").read_bytes():
            return pid
    return None


@pytest.mark.parametrize(("model", "cause"), [(endless, "too slow"), (greedy, "too large")])
def test_a_model_past_a_limit_is_invalid(monkeypatch, model, cause):
    monkeypatch.setattr(grader, "CPU_SECONDS", 4)
    with pytest.raises(InvalidModel, match=cause):
        grader.examine(GAME, model(GAME))


@pytest.mark.parametrize("name", [b"positions", b"values", b"Relu"])
def test_a_name_that_is_not_text_is_the_models_fault(name):
    with pytest.raises(InvalidModel):
        grader.examine(
            GAME, perfect(2).replace(name, b"\xe9" * len(name)).replace(b"scaled", b"scal\xe9d")
        )


def test_time_spent_waiting_for_the_processor_is_not_held_against_a_model(monkeypatch):
    monkeypatch.setattr(grader, "CPU_SECONDS", 6)
    with ThreadPoolExecutor() as pool:
        exam = pool.submit(grader.examine, GAME, perfect(2))
        os.kill(pid := eventually(grading_process), signal.SIGSTOP)
        time.sleep(6)
        os.kill(pid, signal.SIGCONT)
    assert exam.result()["score"] == 1


@pytest.mark.parametrize(
    ("cause", "error"), [(signal.SIGKILL, Overloaded), (signal.SIGSEGV, InvalidModel)]
)
def test_a_crash_is_the_models_fault_and_a_kill_is_not(monkeypatch, cause, error):
    monkeypatch.setenv("BESTMOVE_TOKEN", "hunter2")
    with ThreadPoolExecutor() as pool:
        exam = pool.submit(grader.examine, GAME, endless(GAME))
        pid = eventually(grading_process)
        environ = Path(f"/proc/{pid}/environ").read_bytes()
        os.kill(pid, cause)
    assert isinstance(exam.exception(), error)
    assert b"hunter2" not in environ


def test_slow_wins_cost_nothing_in_tic_tac_toe():
    values = Solution(GAME).values
    rows = GAME.encode(list(values))
    tree = DecisionTreeRegressor(random_state=0).fit(rows, np.sign(list(values.values())))
    grade = grader.examine(GAME, to_onnx(tree, rows[:1]).SerializeToString())
    assert (grade["score"], grade["mistakes"]) == (1, [])


def test_a_model_is_graded_where_the_system_refuses_a_limit_on_memory(monkeypatch, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(AS_ON_MACOS)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    assert grader.examine(GAME, perfect(2))["score"] == 1
