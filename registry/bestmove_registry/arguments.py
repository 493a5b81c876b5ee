"""Checks the text that callers hand to a registry, before it reaches an address or a database."""

import re
from collections.abc import Mapping

from bestmove.errors import InvalidRequest, LimitExceeded, quote
from bestmove.games.game import AnyGame

ALIAS = re.compile(r"[A-Za-z][A-Za-z0-9-]{0,31}")
# Names refused as aliases: they read as the newest version, a null, a number or a match's baseline.
MISLEADING = re.compile(r"latest|newest|null|none|nil|undefined|v(ersion)?-?[0-9]+|random|material")
SENDABLE = re.compile(r"[!-~]{1,1024}")  # a token that a header can carry
BOOTSTRAP = "bootstrap"  # the name of the token that comes from a mounted secret
DIGEST = re.compile(r"(?:sha256:)?([0-9a-f]{8,64})")
TAG_NAME = re.compile(r"\w[\w./-]{0,63}")
MAX_NOTES, MAX_TAG = 10_000, 256
MAX_HOURS = 90 * 24
MAX_REASON = 4000  # characters: room for a commit's message


def check_alias(alias: str) -> str:
    """Check an alias, and return it in lower case, as it is stored."""
    if not ALIAS.fullmatch(alias):
        raise InvalidRequest(
            f"An alias is a letter and up to 31 letters, digits and hyphens, not {quote(alias)}."
        )
    return alias.lower()


def check_new_alias(alias: str) -> None:
    if MISLEADING.fullmatch(alias):
        raise InvalidRequest(
            f"An alias named {quote(alias)} would not mean what it seems to. An alias stays where "
            "it is put, so name it for its use, such as `canary`."
        )


def check_token_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w .:/-]{0,63}", name) or name.endswith(" ") or name == BOOTSTRAP:
        raise InvalidRequest(
            f"A token's name is up to 64 letters, digits, spaces and _.:/- and is not "
            f"{BOOTSTRAP!r}. Choose another than {quote(name)}."
        )
    return name


def check_percent(percent: float) -> None:
    if not 0 <= percent <= 100:
        raise InvalidRequest(f"`percent` runs from 0 to 100, not {quote(percent)}.")


def check_rollout(game: AnyGame, percent: float | None, auto: bool, hours: float | None) -> None:
    if percent is not None:
        check_percent(percent)
    if not auto:
        if percent is None:
            raise InvalidRequest("A rollout needs a `percent`, or else `auto`.")
        if hours is not None:
            raise InvalidRequest("`hours` is the time that an automatic rollout has. Add `auto`.")
        return
    if not game.players:
        raise InvalidRequest(
            f"In {game.id} the player's own moves decide the outcome, so games say nothing of a "
            "model, and a rollout cannot be automatic. Give it a `percent`, or activate it."
        )
    if percent in (0, 100):
        raise InvalidRequest(
            "An automatic rollout compares two versions' games, so its `percent` is above 0 and "
            "below 100. To pause or complete one, leave `auto` out."
        )
    if hours is not None and not 0 < hours <= MAX_HOURS:
        raise InvalidRequest(f"`hours` is above 0 and at most {MAX_HOURS}, not {quote(hours)}.")


def check_reason(reason: str | None, force: bool = False) -> str | None:
    """Check a reason for the history. A blank one becomes None, which `force` does not allow."""
    if not reason or not reason.strip():
        if force:
            raise InvalidRequest("`force` needs a `reason`, for the history.")
        return None
    return check_text("A reason", reason, MAX_REASON)


def check_digest_filter(digest: str) -> str:
    """Normalise a digest or its start, with or without `sha256:`, to the stored form."""
    if not (found := DIGEST.fullmatch(digest.strip().lower())):
        raise InvalidRequest(
            f"A digest is `sha256:` and 64 hexadecimal digits, or at least the first 8 of those, "
            f"not {quote(digest)}."
        )
    return f"sha256:{found[1]}"


def check_tag_name(name: str) -> None:
    if not TAG_NAME.fullmatch(name):
        raise InvalidRequest(
            f"A tag's name is up to 64 letters, digits and _./- and not {quote(name)}."
        )


def check_edit(notes: str | None, tags: Mapping[str, object] | None) -> None:
    if notes is None and tags is None:
        raise InvalidRequest("There is nothing to change. Give `notes`, `tags` or both.")
    check_text("A version's notes", notes or "", MAX_NOTES)
    for name, value in (tags or {}).items():
        check_tag_name(name)
        if not isinstance(value, str | None):
            raise InvalidRequest(
                f"The tag {quote(name)} must be text, or null to remove it, not {quote(value)}."
            )
        check_text(f"The tag {quote(name)}", value or "", MAX_TAG)


def check_text(subject: str, text: str, most: int) -> str:
    if len(text) > most:
        raise LimitExceeded(f"{subject} may take up to {most} characters, not {len(text)}.")
    if re.search("[\0\ud800-\udfff]", text):
        raise InvalidRequest(f"{subject} must be text in UTF-8, with no NUL character.")
    return text
