"""Opens the local registry for a command, and says which one it is."""

import os
from typing import TYPE_CHECKING

import click

from bestmove_service.settings import InvalidSetting, Settings

if TYPE_CHECKING:
    from bestmove_registry.store import Registry


def open_registry(settings: Settings) -> "Registry":
    from bestmove_registry.store import Registry

    click.echo(f"Registry: {settings.registry}", err=True)
    return Registry(settings.registry)


def local_registry() -> "Registry":
    """The registry on this machine, unless the environment shows that the user means another."""
    settings = Settings.read(os.environ)
    if settings.remote:
        raise InvalidSetting(
            "BESTMOVE_URL or BESTMOVE_TOKEN is set, but this release works only on the local "
            "registry. Unset them to use it."
        )
    return open_registry(settings)
