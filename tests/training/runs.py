"""Training runs for the tests to share."""

from dataclasses import replace

from bestmove_training.methods import start_run
from bestmove_training.settings import Plan, methods


def started(game, method, seed=0, until=None, **tuning):
    return start_run(Plan(game, method, replace(methods(game)[method], **tuning), seed, until))


def finished(run):
    for _ in run:
        pass
    run.finish()
    return run
