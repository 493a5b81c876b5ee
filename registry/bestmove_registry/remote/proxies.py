"""Follows the environment's proxy settings. httpx's own reading of them fails on common ones."""

from contextlib import suppress
from ipaddress import ip_address, ip_network
from typing import TypeVar
from urllib.request import getproxies, proxy_bypass

import httpx

from bestmove_registry.errors import InvalidSetting

Transport = TypeVar("Transport", httpx.HTTPTransport, httpx.AsyncHTTPTransport)


def proxy_for(address: httpx.URL) -> str | None:
    proxies = getproxies()
    proxy = proxies.get(address.scheme) or proxies.get("all")
    if not proxy or is_local(address.host) or _is_exempt(address, proxies.get("no", "")):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def proxy_variables(address: httpx.URL) -> str:
    return f"{address.scheme.upper()}_PROXY or ALL_PROXY"


def transport_to(address: httpx.URL, proxy: str | None, kind: type[Transport]) -> Transport:
    """A transport through `proxy`. A client that is given one ignores the proxy variables."""
    try:
        return kind(proxy=proxy)
    except OSError as error:
        raise InvalidSetting(f"Cannot read the certificates in SSL_CERT_FILE: {error}") from None
    except (ValueError, httpx.InvalidURL):  # its message may hold a password
        raise InvalidSetting(
            f"The proxy in {proxy_variables(address)} must be an address that "
            "starts with http://, https:// or socks5://."
        ) from None


def is_local(host: str) -> bool:
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost"


def _is_exempt(address: httpx.URL, exemptions: str) -> bool:
    for exemption in exemptions.replace(",", " ").split():
        with suppress(ValueError):  # the host or the exemption may be a name
            if ip_address(address.host) in ip_network(exemption.strip("[]"), strict=False):
                return True
    return bool(proxy_bypass(address.netloc.decode()))
