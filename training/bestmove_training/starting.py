"""Sets up a run, with the learner that its plan asks for."""

import torch

from bestmove.errors import InvalidRequest
from bestmove_training.distributed import SINGLE_PROCESS, ProcessGroup
from bestmove_training.hyperparameters import NetworkSettings, TableSettings
from bestmove_training.learners import Learner
from bestmove_training.loop import Run
from bestmove_training.network.fitting import NetworkLearner
from bestmove_training.network.model import ValueNetwork
from bestmove_training.settings import Plan


def start_run(
    plan: Plan,
    device: str = "cpu",
    group: ProcessGroup = SINGLE_PROCESS,
    parent: ValueNetwork | None = None,
) -> Run:
    """Set up a run, from `parent`'s weights if given. The plan must have the parent's shape."""
    learner = _learner(plan, _find_device(device), group)
    if parent and isinstance(learner, NetworkLearner):
        learner.network.load_state_dict(parent.state_dict())
    return Run(plan, learner, group)


def _find_device(name: str) -> torch.device:
    """The torch device with this name. `auto` takes an accelerator if torch can use one."""
    found = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    if name not in ("auto", "cpu", found.type):
        raise InvalidRequest(f"This torch finds no {name} device. Choose auto or cpu.")
    return found if name == "auto" else torch.device(name)


def _learner(plan: Plan, device: torch.device, group: ProcessGroup) -> Learner:
    if isinstance(settings := plan.settings, TableSettings):
        if group.size > 1:
            raise InvalidRequest("A table learns in one process. Run it without torchrun.")
        return settings.learner(plan.game)
    assert isinstance(settings, NetworkSettings)
    settings = settings.for_one_process(group.part)
    torch.manual_seed(plan.seed)
    network = ValueNetwork(plan.game, settings.hidden, symmetry=settings.symmetry).to(device)
    return NetworkLearner(network, settings, settings.data_source(network), group)
