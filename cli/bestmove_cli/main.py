"""The command group, and the one place where errors become exit codes."""

from typing import Any

import click

import bestmove
from bestmove_cli.backups import backup, restore
from bestmove_cli.dataset import dataset
from bestmove_cli.evaluate import evaluate
from bestmove_cli.models import models
from bestmove_cli.move import move
from bestmove_cli.output import describe_refusal, printable
from bestmove_cli.serve import serve
from bestmove_cli.tokens import tokens
from bestmove_cli.train import train
from bestmove_registry.errors import GateFailed, explain

EXIT_CODES = {
    "unknown_game": 2,
    "invalid_setting": 2,
    "gate_failed": 3,
    "unauthorized": 4,
    "forbidden": 4,
    "unreachable": 5,
}


class Failure(click.ClickException):
    def __init__(self, error: bestmove.BestmoveError) -> None:
        lines = describe_refusal(error) if isinstance(error, GateFailed) else [explain(error)]
        super().__init__("\n".join(map(printable, lines)))
        self.exit_code = EXIT_CODES.get(error.code, 1)  # type: ignore[misc]


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except bestmove.BestmoveError as error:
            raise Failure(error) from error
        except BrokenPipeError:
            raise  # click ends quietly when a reader such as `head` has had enough
        except OSError as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=Commands,
    commands=[serve, move, train, dataset, evaluate, models, tokens, backup, restore],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(bestmove.__version__)
def main() -> None:
    """Serve, train and manage the networks that find a game's best next move."""
