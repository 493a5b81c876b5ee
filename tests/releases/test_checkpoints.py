"""The training checkpoints of every release."""

import pytest

from tests.processes import ROOT
from tests.training.runs import finished, resumed

RELEASES = ("b744694", "f2ad83e")
PATHS = [
    path for each in RELEASES for path in sorted(ROOT.glob(f"tests/data/{each}/checkpoints/*"))
]


@pytest.mark.parametrize("path", PATHS, ids=lambda path: f"{path.parents[1].name}-{path.name}")
def test_a_checkpoint_of_each_method_is_resumed(path, request):
    if path.name == "chess-supervised":
        request.getfixturevalue("stockfish")
    run = resumed(path)
    assert (f"{run.plan.game.id}-{run.plan.method}", run.progress.rounds) == (path.name, 2)
    assert [point["round"] for point in finished(run).progress.curve] == [1, 2, 3]
