"""`bestmove models`"""

import click

from bestmove_cli.models.reading import history, list_
from bestmove_cli.models.storing import prune, pull, push
from bestmove_cli.models.switching import activate, alias, rollback


@click.group(commands=[list_, push, pull, activate, alias, rollback, history, prune])
def models() -> None:
    """Store, list and switch versions: on the server at BESTMOVE_URL, or else locally."""
