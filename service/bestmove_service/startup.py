"""What happens once for a service, and once in each of its workers."""

import atexit
import logging
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

from bestmove.errors import BestmoveError
from bestmove.games import all_games
from bestmove_registry.arguments import BOOTSTRAP, SENDABLE
from bestmove_registry.auth.tokens import Tokens
from bestmove_registry.db import find_database, schema
from bestmove_registry.errors import InvalidSetting
from bestmove_registry.records import ACTIVE
from bestmove_registry.store import SqlRegistry
from bestmove_service.inference.heartbeat import Heartbeat
from bestmove_service.inference.models import Models
from bestmove_service.rollouts import advance_rollouts
from bestmove_service.settings import Settings

if TYPE_CHECKING:
    from bestmove_service.webhooks import Webhook

log = logging.getLogger(__name__)

SHORTEST_TOKEN = 16


def open_registry(settings: Settings) -> SqlRegistry:
    database = find_database(settings.registry)
    log.info("Registry: %s", database.name)
    if settings.registry != settings.default_registry:
        schema.require_registry(database)
    registry = SqlRegistry(database)
    for game in (game for game in all_games() if not game.built_in):
        log.info("Game: %s, with the rules %s", game.id, game.fingerprint)
    if settings.bootstrap_token_file and not registry.tokens.listing():
        _bootstrap(registry, settings.bootstrap_token_file, settings.default_registry)
    if settings.webhook_url:
        _webhook(settings, registry).open()
    return registry


def start_worker(settings: Settings, registry: SqlRegistry, models: Models) -> None:
    """Load the active models, and from then on follow the registry and report to it."""
    heartbeat = Heartbeat(registry.heartbeats, models)
    heartbeat.start()
    atexit.register(heartbeat.stop)
    models.follow()
    Thread(target=_regrade, args=[registry], name="regrading", daemon=True).start()
    Thread(target=advance_rollouts, args=[registry, models], name="rollouts", daemon=True).start()
    if settings.webhook_url:
        Thread(target=_webhook(settings, registry).run, name="webhook", daemon=True).start()


@cache  # made before the fork: a worker that could not read the key would stop the whole service
def _webhook(settings: Settings, registry: SqlRegistry) -> "Webhook":
    from bestmove_service.webhooks import Webhook  # httpx is slow to import

    return Webhook(settings, registry)


def _regrade(registry: SqlRegistry) -> None:
    """Regrade stale rivals, as after a change of exam, so that the gate can compare with them."""
    for game in all_games():
        with suppress(BestmoveError):  # the next push or switch tries again
            registry.regrade_rivals(game, most=None)
            for reason in registry.record(game, ACTIVE).gate["reasons"]:
                log.warning("The active %s model fails the gate. %s", game.id, reason["detail"])


def _bootstrap(registry: SqlRegistry, file: Path, default_registry: Path | None) -> None:
    """Make the file's token the first one, unless the default registry has revoked it.

    A service that has moved to a new database still has its old one in the default place.
    """
    token, old = _read_token(file), default_registry and find_database(default_registry)
    if old and schema.holds_registry(old) and Tokens(old).is_revoked(token):
        log.warning("The token in %s is revoked in %s, and stays so.", file, old.name)
    elif registry.tokens.bootstrap(token):
        log.info("Made the operate token %r from %s", BOOTSTRAP, file)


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
