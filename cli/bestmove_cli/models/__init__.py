"""`bestmove models`"""

import click

from bestmove_cli.models.activate import activate, alias
from bestmove_cli.models.compare import compare
from bestmove_cli.models.edit import edit
from bestmove_cli.models.history import history
from bestmove_cli.models.list import list_, show
from bestmove_cli.models.prune import prune
from bestmove_cli.models.pull import pull
from bestmove_cli.models.push import push
from bestmove_cli.models.rollback import rollback
from bestmove_cli.models.rollout import rollout
from bestmove_cli.models.upgrade import upgrade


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
