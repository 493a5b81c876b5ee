"""Training runs for the tests to share."""

from dataclasses import replace

from bestmove_training.checkpoints import read_checkpoint
from bestmove_training.settings import Plan, methods
from bestmove_training.starting import start_run


def started(game, method, seed=0, until=None, **tuning):
    return start_run(Plan(game, method, replace(methods(game)[method], **tuning), seed, until))


def finished(run):
    for _ in run:
        pass
    run.finish()
    return run


def resumed(path):
    plan, learned, progress = read_checkpoint(path)
    run = start_run(plan)
    run.learner.load(learned)
    run.progress = progress
    return run
