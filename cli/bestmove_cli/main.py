"""The command group, and the one place where errors become exit codes."""

from typing import Any

import click

import bestmove
from bestmove_cli.evaluate import evaluate
from bestmove_cli.models import models
from bestmove_cli.move import move
from bestmove_cli.output import printable
from bestmove_cli.serve import serve
from bestmove_cli.train import train

USAGE_CODES = ("unknown_game", "invalid_setting")


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except bestmove.BestmoveError as error:
            kind = click.UsageError if error.code in USAGE_CODES else click.ClickException
            raise kind(printable(str(error))) from error
        except BrokenPipeError:
            raise  # click ends quietly when a reader such as `head` has had enough
        except OSError as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=Commands,
    commands=[serve, move, train, evaluate, models],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(bestmove.__version__)
def main() -> None:
    """Serve, train and manage the networks that find a game's best next move."""
