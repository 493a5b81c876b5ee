"""Posts each event of the history to the operator's address, signed as Standard Webhooks are."""

import asyncio
import base64
import hmac
import json
import logging
from contextlib import suppress
from pathlib import Path
from time import time

import httpx
from socksio import SOCKSError

from bestmove_registry.coordination.outbox import Outbox, Parcel
from bestmove_registry.errors import InvalidSetting, RegistryUnavailable
from bestmove_registry.remote.proxies import proxy_for, transport_to
from bestmove_registry.store import SqlRegistry
from bestmove_service.settings import Settings
from bestmove_service.telemetry.metrics import WEBHOOK_TRIES

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5
TRY_SECONDS = 10  # in all, which is within the outbox's lease
SHORTEST_KEY = 16  # bytes


class Webhook:
    """Delivers events. Each worker has one, and the outbox lets only one send at a time.

    The address is never logged.
    """

    def __init__(self, settings: Settings, registry: SqlRegistry) -> None:
        self._url = _read_url(settings.webhook_url or "")
        self._key = _read_key(settings.webhook_secret_file)
        self._outbox = Outbox(registry.database)
        transport = transport_to(self._url, proxy_for(self._url), httpx.AsyncHTTPTransport)
        self._http = httpx.AsyncClient(transport=transport, timeout=None)

    def open(self) -> None:
        with suppress(RegistryUnavailable):  # the first claim then does it
            self._outbox.open()

    def run(self) -> None:
        """Deliver for ever, on its own event loop: httpx can time out a read, but not a try."""
        asyncio.run(self._deliver())

    async def _deliver(self) -> None:
        while True:
            try:
                while parcel := self._outbox.claim():
                    self._outbox.settle(parcel, delivered=await self._send(parcel))
            except RegistryUnavailable:
                pass  # the poll reports an outage
            except Exception:
                log.exception("Cannot send to the webhook")
            await asyncio.sleep(POLL_SECONDS)

    async def _send(self, parcel: Parcel) -> bool:
        event, now = parcel.event, str(int(time()))
        body = json.dumps(
            {"type": f"model.{event['event']}", "timestamp": event["at"], "data": event}
        )
        signature = hmac.digest(self._key, f"{parcel.id}.{now}.{body}".encode(), "sha256")
        headers = {
            "Content-Type": "application/json",
            "webhook-id": parcel.id,
            "webhook-timestamp": now,
            "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
        }
        try:  # the reply's body is never read, and a redirect is not followed
            async with (
                asyncio.timeout(TRY_SECONDS),
                self._http.stream("POST", self._url, content=body, headers=headers) as response,
            ):
                cause = None if response.is_success else f"status {response.status_code}"
        except (httpx.HTTPError, SOCKSError, TimeoutError) as error:
            cause = type(error).__name__
        WEBHOOK_TRIES.labels("failed" if cause else "delivered").inc()
        if cause:
            log.warning(
                "The webhook did not take event %d (%s). It will be tried again.",
                parcel.number,
                cause,
            )
        return not cause


def _read_url(address: str) -> httpx.URL:
    with suppress(httpx.InvalidURL):
        if (url := httpx.URL(address)).scheme in ("http", "https") and url.host:
            return url
    raise InvalidSetting(
        "BESTMOVE_WEBHOOK_URL must start with https:// or http://, and name a host."
    )


def _read_key(file: Path | None) -> bytes:
    try:
        secret = file.read_text("utf-8-sig").strip().removeprefix("whsec_") if file else ""
        key = base64.b64decode(secret + "=" * (-len(secret) % 4), validate=True)
    except OSError as error:
        raise InvalidSetting(
            f"BESTMOVE_WEBHOOK_SECRET_FILE cannot be read: {error.strerror}."
        ) from None
    except ValueError:
        key = b""
    if len(key) < SHORTEST_KEY:
        raise InvalidSetting(
            f"A webhook needs BESTMOVE_WEBHOOK_SECRET_FILE, with a key of at least {SHORTEST_KEY} "
            "bytes in base64. `echo whsec_$(openssl rand -base64 32)` makes one."
        )
    return key
