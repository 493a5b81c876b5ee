"""Everything that bestmove reads from the environment. An empty setting counts as unset."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path

from platformdirs import user_data_dir

from bestmove.errors import quote
from bestmove_registry.errors import InvalidSetting

KEEP_ALIVE = 75  # seconds: longer than the 60 for which load balancers reuse a connection
LOOPBACK = (ip_network("127.0.0.0/8"), ip_network("::1"))
LOG_LEVELS = ("debug", "info", "warning", "error")
# Matches a URL, even a mistyped one, or libpq's `key=value`. Taken as a path, either would have its
# password shown.
NO_PATH = re.compile(r"://|^postgres(ql)?:|:.*@|^[^/]*=|password *=", re.IGNORECASE)


@dataclass(frozen=True, repr=False)  # several fields may hold a secret
class Settings:
    registry: Path | str  # a SQLite file, or PostgreSQL's address
    default_registry: Path | None = None  # the only place where a registry is made without `init`
    redis_url: str | None = None
    cors_origins: tuple[str, ...] = ("*",)
    log_level: str = "info"
    keep_alive: int = KEEP_ALIVE
    trusted_proxies: tuple[IPv4Network | IPv6Network, ...] = LOOPBACK
    bootstrap_token_file: Path | None = None
    webhook_url: str | None = None
    webhook_secret_file: Path | None = None
    url: str | None = None  # if set, even to nothing, the user means a server's registry
    token: str | None = None
    allow_http: bool = False
    training: bool = False  # from `serve --training`

    @classmethod
    def read(cls, environ: Mapping[str, str]) -> "Settings":
        def get(name: str) -> str:
            return environ.get(name, "").strip()

        home = Path(get("BESTMOVE_HOME") or user_data_dir("bestmove")).expanduser()
        registry = get("BESTMOVE_REGISTRY").removeprefix("sqlite:///")
        default = home.absolute() / "registry.sqlite"
        secret = get("BESTMOVE_BOOTSTRAP_TOKEN_FILE")
        signing = get("BESTMOVE_WEBHOOK_SECRET_FILE")
        log_level = get("BESTMOVE_LOG_LEVEL").lower() or "info"
        if log_level not in LOG_LEVELS:
            raise InvalidSetting(f"BESTMOVE_LOG_LEVEL must be one of {', '.join(LOG_LEVELS)}.")
        keep_alive = get("BESTMOVE_KEEP_ALIVE") or str(KEEP_ALIVE)
        if not re.fullmatch("[1-9][0-9]{0,5}", keep_alive):
            raise InvalidSetting(
                f"BESTMOVE_KEEP_ALIVE is a whole number of seconds from 1, not {quote(keep_alive)}."
            )
        origins = get("BESTMOVE_CORS_ORIGINS").replace(",", " ").split()
        for origin in origins:
            if not re.fullmatch(r"\*|[\w+.-]+://[^/*]+/?", origin):
                raise InvalidSetting(
                    f"BESTMOVE_CORS_ORIGINS holds {quote(origin)}. An origin is a scheme and a "
                    "whole host, with a port if it needs one: https://game.example"
                )
        proxies = get("BESTMOVE_TRUSTED_PROXIES").replace(",", " ").split()
        return cls(
            registry=_location(registry) if registry else default,
            default_registry=default,
            redis_url=get("BESTMOVE_REDIS_URL") or None,
            cors_origins=tuple(origin.rstrip("/") for origin in origins) or ("*",),
            log_level=log_level,
            keep_alive=int(keep_alive),
            trusted_proxies=tuple(map(_network, proxies)) or LOOPBACK,
            bootstrap_token_file=Path(secret).expanduser() if secret else None,
            webhook_url=get("BESTMOVE_WEBHOOK_URL") or None,
            webhook_secret_file=Path(signing).expanduser() if signing else None,
            url=get("BESTMOVE_URL") if "BESTMOVE_URL" in environ else None,
            token=get("BESTMOVE_TOKEN") or None,
            allow_http=get("BESTMOVE_ALLOW_HTTP").lower() in ("1", "true", "yes"),
        )


def _location(registry: str) -> Path | str:
    return registry if NO_PATH.search(registry) else Path(registry).expanduser().absolute()


def _network(text: str) -> IPv4Network | IPv6Network:
    try:
        return ip_network(text, strict=False)
    except ValueError:
        raise InvalidSetting(
            f"BESTMOVE_TRUSTED_PROXIES holds {quote(text)}. List addresses or networks, and no "
            "host names: 10.0.0.0/8, 192.0.2.7"
        ) from None
