"""Opens the registry that the environment selects, and prints its name to standard error."""

import os
from typing import TYPE_CHECKING

import click

from bestmove_cli.shared.output import printable
from bestmove_registry.errors import InvalidSetting
from bestmove_registry.interface import Registry
from bestmove_service.settings import Settings

if TYPE_CHECKING:
    from bestmove_registry.db import Database
    from bestmove_registry.store import SqlRegistry


def chosen_registry() -> Registry:
    """The server's registry if BESTMOVE_URL is set, and otherwise the local one."""
    settings = _settings()
    if not settings.url:
        return local_registry()
    from bestmove_registry.remote.client import RemoteRegistry

    registry = RemoteRegistry(settings.url, settings.token, allow_http=settings.allow_http)
    _announce(settings.url)
    return registry


def local_registry() -> "SqlRegistry":
    """Open the registry's database directly, for a command that has no HTTP route."""
    from bestmove_registry.db import schema
    from bestmove_registry.store import SqlRegistry

    settings, database = _settings(), local_database()
    if settings.registry != settings.default_registry:
        schema.require_registry(database)
    elif not schema.holds_registry(database):
        click.echo("There is none there yet, so a new one is made.", err=True)
    return SqlRegistry(database)


def local_database() -> "Database":
    from bestmove_registry.db import find_database

    settings = _settings()
    if settings.url:
        raise InvalidSetting(
            "This command needs the registry's own database, but BESTMOVE_URL is set. Run it "
            "where the service runs, without BESTMOVE_URL and BESTMOVE_TOKEN."
        )
    database = find_database(settings.registry)
    _announce(database.name)
    return database


def _settings() -> Settings:
    """Read the settings, refusing an empty BESTMOVE_URL or a token without a URL.

    Otherwise a secret that CI left empty would turn a push to a server into a local one.
    """
    settings = Settings.read(os.environ)
    if settings.url == "" or (settings.token and not settings.url):
        cause = "BESTMOVE_URL is empty" if settings.url == "" else "BESTMOVE_TOKEN is set alone"
        raise InvalidSetting(
            f"{cause}. Set BESTMOVE_URL to the service's address, or unset both BESTMOVE_URL and "
            "BESTMOVE_TOKEN to use the local registry."
        )
    return settings


def _announce(name: str) -> None:
    click.echo(f"Registry: {printable(name)}", err=True)
