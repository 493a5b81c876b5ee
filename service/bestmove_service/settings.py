"""Everything that bestmove reads from the environment. An empty variable counts as unset."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_data_dir

from bestmove.errors import BestmoveError, quote


class InvalidSetting(BestmoveError):
    code = "invalid_setting"


@dataclass(frozen=True)
class Settings:
    registry: Path
    redis_url: str | None = field(default=None, repr=False)  # it may hold a password
    cors_origins: tuple[str, ...] = ("*",)
    remote: bool = False  # the user means a server's registry, not the local one

    @classmethod
    def read(cls, environ: Mapping[str, str]) -> "Settings":
        def get(name: str) -> str:
            return environ.get(name, "").strip()

        home = Path(get("BESTMOVE_HOME") or user_data_dir("bestmove")).expanduser()
        registry = get("BESTMOVE_REGISTRY").removeprefix("sqlite:///")
        if "://" in registry:
            raise InvalidSetting(
                "BESTMOVE_REGISTRY must be the path of a SQLite file. "
                "This release supports no other database."
            )
        origins = get("BESTMOVE_CORS_ORIGINS").replace(",", " ").split()
        for origin in origins:
            if not re.fullmatch(r"\*|[\w+.-]+://[^/*]+/?", origin):
                raise InvalidSetting(
                    f"BESTMOVE_CORS_ORIGINS holds {quote(origin)}. An origin is a scheme and a "
                    "whole host, with a port if it needs one: https://game.example"
                )
        return cls(
            registry=Path(registry or home / "registry.sqlite").expanduser().absolute(),
            redis_url=get("BESTMOVE_REDIS_URL") or None,
            cors_origins=tuple(origin.rstrip("/") for origin in origins) or ("*",),
            remote="BESTMOVE_URL" in environ or bool(get("BESTMOVE_TOKEN")),
        )
