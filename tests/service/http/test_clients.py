import pytest

from bestmove_registry.errors import InvalidSetting
from bestmove_service.http.clients import name_client
from bestmove_service.settings import Settings


@pytest.mark.parametrize(
    ("trusted", "peer", "forwarded", "client"),
    [
        ("", "203.0.113.9", "192.0.2.1", "203.0.113.9"),
        ("", "127.0.0.1", "", "127.0.0.1"),
        ("", "127.0.0.1", "198.51.100.1, 192.0.2.1", "192.0.2.1"),
        ("", "::ffff:127.0.0.1", "192.0.2.1:51234", "192.0.2.1"),
        ("", "::1", "[2001:db8::7]:443", "2001:db8::/64"),
        ("", "2001:db8::1:2:3", "", "2001:db8::/64"),
        ("", "", "192.0.2.1", "192.0.2.1"),
        ("", "127.0.0.1", "192.0.2.1, unknown", "127.0.0.1"),
        ("", "127.0.0.1", "[", "127.0.0.1"),
        ("10.0.0.0/8, 192.0.2.7", "10.1.1.1", "198.51.100.1,192.0.2.1,192.0.2.7", "192.0.2.1"),
        ("10.0.0.0/8", "127.0.0.1", "192.0.2.1", "127.0.0.1"),
    ],
)
def test_only_a_trusted_proxy_names_the_client(trusted, peer, forwarded, client):
    proxies = Settings.read({"BESTMOVE_TRUSTED_PROXIES": trusted}).trusted_proxies
    assert name_client({"REMOTE_ADDR": peer, "HTTP_X_FORWARDED_FOR": forwarded}, proxies) == client


def test_a_proxys_host_name_is_refused():
    with pytest.raises(InvalidSetting, match=r"'nginx'.*no host names"):
        Settings.read({"BESTMOVE_TRUSTED_PROXIES": "nginx"})
