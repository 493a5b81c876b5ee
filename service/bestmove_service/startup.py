"""What happens once for a service, and once in each of its workers."""

import atexit
import logging
from pathlib import Path

from bestmove.games import MISSING
from bestmove_registry.arguments import BOOTSTRAP, SENDABLE
from bestmove_registry.databases import find_database
from bestmove_registry.errors import InvalidSetting
from bestmove_registry.store import SqlRegistry
from bestmove_service.heartbeat import Heartbeat
from bestmove_service.models import Models
from bestmove_service.settings import Settings

log = logging.getLogger(__name__)

SHORTEST_TOKEN = 16


def open_registry(settings: Settings) -> SqlRegistry:
    database = find_database(settings.registry)
    log.info("Registry: %s", database.name)
    for remedy in MISSING.values():
        log.warning(remedy)
    registry = SqlRegistry(database)
    file = settings.bootstrap_token_file
    if file and not registry.tokens.listing() and registry.tokens.bootstrap(_read_token(file)):
        log.info("Made the operate token %r from %s", BOOTSTRAP, file)
    return registry


def start_models(registry: SqlRegistry, models: Models) -> None:
    """Load the active models, and from then on follow the registry and report to it."""
    heartbeat = Heartbeat(registry.heartbeats, models)
    heartbeat.start()
    atexit.register(heartbeat.stop)
    models.follow()


def _read_token(file: Path) -> str:
    try:
        token = file.read_text("utf-8-sig", errors="replace").strip()
    except OSError as error:
        raise InvalidSetting(
            f"BESTMOVE_BOOTSTRAP_TOKEN_FILE cannot be read: {error.strerror}."
        ) from None
    if len(token) < SHORTEST_TOKEN or not SENDABLE.fullmatch(token):
        raise InvalidSetting(
            f"BESTMOVE_BOOTSTRAP_TOKEN_FILE must hold one word of at least {SHORTEST_TOKEN} ASCII "
            "characters, saved as UTF-8. `openssl rand -hex 32` makes one."
        )
    return token
