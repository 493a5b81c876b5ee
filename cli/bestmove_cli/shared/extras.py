"""Says how to get the optional dependencies that a command lacks, without importing them."""

from importlib.util import find_spec

import click


def require_train_extra() -> None:
    if not all(map(find_spec, ("torch", "matplotlib"))):
        raise click.ClickException(
            "Training needs the `train` extra. In a clone of bestmove, run `make train-setup`, "
            'or `pip install ".[train]"` for an environment of your own.'
        )
