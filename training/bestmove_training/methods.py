"""Sets up a run, with the learner that its plan asks for."""

from dataclasses import replace

import torch

from bestmove.errors import InvalidRequest
from bestmove.games.interface import UciGame
from bestmove.games.solitaire.rules import Solitaire
from bestmove_training.distributed import SINGLE_PROCESS, ProcessGroup
from bestmove_training.fitting import NetworkLearner
from bestmove_training.learners import DataSource, Learner
from bestmove_training.loop import Run
from bestmove_training.networks import ValueNetwork
from bestmove_training.settings import (
    EngineLabels,
    Exploring,
    MinimaxLabels,
    NetworkSettings,
    OneStepSelfPlay,
    Plan,
    QLearning,
    SolitaireLabels,
    SolitaireSelfPlay,
    TraceSelfPlay,
)
from bestmove_training.solitaire.supervised import SolverLabelled
from bestmove_training.solitaire.td import SelfPlay
from bestmove_training.two_player import engine_labels, td_lambda
from bestmove_training.two_player.q_table import QTable
from bestmove_training.two_player.solver_labels import labelled
from bestmove_training.two_player.td import self_play
from bestmove_training.two_player.td_table import Table


def start_run(
    plan: Plan,
    device: str = "cpu",
    group: ProcessGroup = SINGLE_PROCESS,
    parent: ValueNetwork | None = None,
) -> Run:
    """The run starts from `parent`'s weights, whose shape the plan must have."""
    learner = _learner(plan, _find_device(device), group)
    if parent and isinstance(learner, NetworkLearner):
        learner.network.load_state_dict(parent.state_dict())
    return Run(plan, learner, group)


def _find_device(name: str) -> torch.device:
    """`auto` takes an accelerator where torch can use one."""
    found = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    if name not in ("auto", "cpu", found.type):
        raise InvalidRequest(f"This torch finds no {name} device. Choose auto or cpu.")
    return found if name == "auto" else torch.device(name)


def _learner(plan: Plan, device: torch.device, group: ProcessGroup) -> Learner:
    game, settings = plan.game, plan.settings
    if not isinstance(settings, NetworkSettings):
        assert isinstance(settings, Exploring)
        if group.size > 1:
            raise InvalidRequest("A table learns in one process. Run it without torchrun.")
        table = QTable if isinstance(settings, QLearning) else Table
        return table(game, settings)
    if isinstance(
        settings,
        OneStepSelfPlay | TraceSelfPlay | EngineLabels | SolitaireLabels | SolitaireSelfPlay,
    ):
        settings = replace(settings, games=group.part(settings.games))
    torch.manual_seed(plan.seed)
    network = ValueNetwork(game, settings.hidden, symmetry=settings.symmetry).to(device)
    return NetworkLearner(network, settings, _data_source(network, settings), group)


def _data_source(network: ValueNetwork, settings: NetworkSettings) -> DataSource:
    match network.game, settings:
        case Solitaire() as game, SolitaireSelfPlay() as playing:
            return SelfPlay(game, playing, network.predict_logits)
        case Solitaire() as game, SolitaireLabels() as coached:
            return SolverLabelled(game, coached, network.predict_logits)
        case _, TraceSelfPlay() as long:
            return td_lambda.SelfPlay(network, long)
        case UciGame() as game, EngineLabels() as labels:
            return engine_labels.EngineLabelled(game, labels)
        case _, MinimaxLabels() as minimax:
            return labelled(network.game, minimax)
    assert isinstance(settings, Exploring)
    return self_play(network, settings)
