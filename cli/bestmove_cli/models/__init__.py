"""`bestmove models`"""

import click

from bestmove_cli.models.comparing import compare
from bestmove_cli.models.editing import edit
from bestmove_cli.models.reading import history, list_, show
from bestmove_cli.models.rollouts import rollout
from bestmove_cli.models.storing import prune, pull, push
from bestmove_cli.models.switching import activate, alias, rollback
from bestmove_cli.models.upgrading import upgrade


@click.group(
    commands=[
        list_,
        show,
        compare,
        push,
        pull,
        edit,
        upgrade,
        activate,
        alias,
        rollout,
        rollback,
        history,
        prune,
    ]
)
def models() -> None:
    """Store, list and switch versions: on the server at BESTMOVE_URL, or else locally."""
