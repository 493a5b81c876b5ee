from pathlib import Path

import pytest

from bestmove_registry.errors import InvalidSetting
from bestmove_service.settings import Settings


def test_any_origin_may_post_json_and_read_our_headers(live):
    origin = {"Origin": "https://game.example"}
    asking = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "content-type",
    }
    preflight = live.options("/best-move", headers=origin | asking)
    assert preflight.status_code == 200
    assert preflight.headers["Access-Control-Allow-Origin"] == "*"
    assert preflight.headers["Access-Control-Allow-Headers"] == "content-type"
    exposed = live.get("/games", headers=origin).headers["Access-Control-Expose-Headers"]
    assert exposed == "Cache-Status, ETag, Retry-After, X-Request-Id"


@pytest.mark.parametrize(
    "origins", ["https://game.example/", "http://[::1]:3000, https://game.example"]
)
def test_a_setting_narrows_the_origins(make_client, origins):
    client = make_client(
        cors_origins=Settings.read({"BESTMOVE_CORS_ORIGINS": origins}).cors_origins
    )

    def allowed(origin):
        headers = client.get("/games", headers={"Origin": origin}).headers
        return headers.get("Access-Control-Allow-Origin") == origin

    assert all(allowed(each.rstrip("/")) for each in origins.split(", "))
    assert not allowed("https://game.example.org")
    assert not allowed("https://other.example")
    assert client.get("/games").headers["Vary"] == "Origin"


@pytest.mark.parametrize(
    "origin", ["game.example", "https://game.example/play", "https://*.example"]
)
def test_an_origin_that_no_browser_would_send_is_refused(origin):
    with pytest.raises(InvalidSetting, match="a scheme and a whole host"):
        Settings.read({"BESTMOVE_CORS_ORIGINS": origin})


@pytest.mark.parametrize(
    ("environ", "registry"),
    [
        ({"BESTMOVE_HOME": "/srv/b", "BESTMOVE_REGISTRY": ""}, "/srv/b/registry.sqlite"),
        ({"BESTMOVE_REGISTRY": "sqlite:////srv/r.db"}, "/srv/r.db"),
        ({"BESTMOVE_REGISTRY": "~/r.db "}, Path.home() / "r.db"),
    ],
)
def test_the_registry_is_found_from_the_environment(environ, registry):
    assert Settings.read(environ).registry == Path(registry)
