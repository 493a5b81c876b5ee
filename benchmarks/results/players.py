"""Networks to measure."""

from dataclasses import replace
from typing import Any

import torch

from bestmove.games.game import AnyGame
from bestmove.network.runtime import Network
from bestmove_training.loop import Run
from bestmove_training.network.export import export
from bestmove_training.network.fitting import NetworkLearner
from bestmove_training.network.model import ValueNetwork
from bestmove_training.settings import Method, Plan, Until, methods
from bestmove_training.starting import start_run

SEEDS = range(3)


def trained(
    game: AnyGame, method: Method, seed: int, until: Until | None = None, **tuning: Any
) -> Run:
    run = start_run(Plan(game, method, replace(methods(game)[method], **tuning), seed, until))
    for _ in run:
        pass
    run.finish()
    return run


def model_of(run: Run) -> bytes:
    assert isinstance(run.learner, NetworkLearner)
    return export(run.learner.network, run.learner.settings.logit_scale)


def untrained(game: AnyGame, *hidden: int) -> Network[Any, Any]:
    torch.manual_seed(0)
    return Network(game, export(ValueNetwork(game, hidden)))
