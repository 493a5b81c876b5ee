"""Tells one client from another, by its address."""

from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from urllib.parse import urlsplit
from wsgiref.types import WSGIEnvironment

HOUSEHOLD_BITS = 64  # one IPv6 subscriber has all the addresses with a prefix this long


def name_client(environ: WSGIEnvironment, proxies: Sequence[IPv4Network | IPv6Network]) -> str:
    """The nearest address that is not one of the trusted `proxies`.

    Each proxy adds to `X-Forwarded-For` the address that it heard from. What stands before the part
    that ours have added is the client's own text. A peer with no address is on a Unix socket.
    """
    address = _read_address(environ.get("REMOTE_ADDR", ""))
    for hop in reversed(environ.get("HTTP_X_FORWARDED_FOR", "").split(",")):
        trusted = address is None or any(address in network for network in proxies)
        if not trusted or (earlier := _read_address(hop.strip())) is None:
            break
        address = earlier
    if isinstance(address, IPv6Address):
        return str(IPv6Network((int(address), HOUSEHOLD_BITS), strict=False))
    return str(address)


def _read_address(text: str) -> IPv4Address | IPv6Address | None:
    """Read an address, which some proxies write with a port."""
    with suppress(ValueError):
        bare = text.count(":") != 1 and not text.startswith("[")
        address = ip_address(text if bare else urlsplit(f"//{text}").hostname or "")
        return getattr(address, "ipv4_mapped", None) or address
    return None
