"""The command group, and the one place where errors become exit codes."""

from importlib import import_module
from typing import Any

import click

import bestmove
from bestmove.games.catalogue import installed
from bestmove_cli.shared.output import describe_refusal, printable
from bestmove_registry.errors import GateFailed, explain

COMMANDS = (
    *("backup", "dataset", "evaluate", "init", "match", "models"),
    *("move", "review", "serve", "tokens", "train", "uci"),
)
MODULES = {name: name for name in COMMANDS} | {"restore": "backup"}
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
    """Imports only the command that is run, so that a service starts sooner."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(MODULES)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        for each in [name] if name in MODULES else MODULES:  # all, so click can suggest one
            self.add_command(getattr(import_module(f"bestmove_cli.{MODULES[each]}"), each))
        return super().get_command(ctx, name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except bestmove.BestmoveError as error:
            raise Failure(error) from error
        except BrokenPipeError:
            raise  # click exits quietly when a reader such as `head` closes the pipe
        except OSError as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(bestmove.__version__)
@click.pass_context
def main(ctx: click.Context) -> None:
    """Serve, train and manage the networks that find a game's best next move."""
    if ctx.invoked_subcommand != "serve":  # which logs them
        ctx.call_on_close(_warn_of_faults)


def _warn_of_faults() -> None:
    for fault in installed().faults_so_far:
        lines = f"Warning: {fault.summary}\n{fault.cause}".strip().splitlines()
        click.echo("\n".join(map(printable, lines)), err=True)
