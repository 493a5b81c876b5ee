"""Sets up a run, with the learner that its plan asks for."""

from dataclasses import replace

import torch

from bestmove.errors import InvalidRequest
from bestmove.games.solitaire.rules import Solitaire
from bestmove_training.distributed import ALONE, Crew
from bestmove_training.fitting import Pupil
from bestmove_training.learners import Learner, Teacher
from bestmove_training.loop import Run
from bestmove_training.networks import ValueNetwork
from bestmove_training.settings import (
    DuelLabels,
    DuelSelfPlay,
    EngineLabels,
    Exploring,
    Fitting,
    LongSelfPlay,
    PegLabels,
    PegSelfPlay,
    Plan,
    QLearning,
)
from bestmove_training.solitaire.supervised import Coaching
from bestmove_training.solitaire.td import SelfPlay
from bestmove_training.two_player import engine_labels, td_lambda
from bestmove_training.two_player.q_table import QTable
from bestmove_training.two_player.solver_labels import labelled
from bestmove_training.two_player.td import self_play
from bestmove_training.two_player.td_table import Table


def start_run(plan: Plan, device: str = "cpu", crew: Crew = ALONE) -> Run:
    return Run(plan, _learner(plan, _find_device(device), crew), crew)


def _find_device(name: str) -> torch.device:
    """`auto` takes an accelerator where torch can use one."""
    found = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    if name not in ("auto", "cpu", found.type):
        raise InvalidRequest(f"This torch finds no {name} device. Choose auto or cpu.")
    return found if name == "auto" else torch.device(name)


def _learner(plan: Plan, device: torch.device, crew: Crew) -> Learner:
    game, settings = plan.game, plan.settings
    if not isinstance(settings, Fitting):
        assert isinstance(settings, Exploring)
        if crew.size > 1:
            raise InvalidRequest("A table learns in one process. Run it without torchrun.")
        table = QTable if isinstance(settings, QLearning) else Table
        return table(game, settings)
    if isinstance(settings, DuelSelfPlay | LongSelfPlay | EngineLabels | PegLabels | PegSelfPlay):
        settings = replace(settings, games=crew.part(settings.games))
    torch.manual_seed(plan.seed)
    network = ValueNetwork(game, settings.hidden, symmetry=settings.symmetry).to(device)
    return Pupil(network, settings, _teacher(network, settings), crew)


def _teacher(network: ValueNetwork, settings: Fitting) -> Teacher:
    match network.game, settings:
        case Solitaire() as game, PegSelfPlay() as playing:
            return SelfPlay(game, playing, network.predict)
        case Solitaire() as game, PegLabels() as coached:
            return Coaching(game, coached, network.predict)
        case _, LongSelfPlay() as long:
            return td_lambda.SelfPlay(network, long)
        case _, EngineLabels() as taught:
            return engine_labels.Coaching(network.game, taught)
        case game, DuelLabels() as labels:
            return labelled(game, labels)
    assert isinstance(settings, Exploring)
    return self_play(network, settings)
