import socket
import sys
from contextlib import suppress

import pytest
from standardwebhooks import Webhook as Verifier
from werkzeug import Request, Response

from bestmove_registry.errors import InvalidSetting
from bestmove_service.settings import Settings
from bestmove_service.webhooks import Webhook
from tests.positions import TIC_TAC_TOE as GAME
from tests.processes import eventually, serving, serving_app

SECRET = "whsec_" + "a" * 44
IMPATIENT = """
from bestmove_cli.main import main
from bestmove_service import webhooks
webhooks.TRY_SECONDS = 1
main()
"""


def test_events_come_signed_in_order_and_again_after_a_failure_and_a_restart(registry, tmp_path):
    tries, statuses = [], [500]

    @Request.application
    def receiver(request):
        event = Verifier(SECRET).verify(request.data, dict(request.headers))
        tries.append(
            (request.headers["webhook-id"], event["type"], event["data"]["alias"], statuses[-1])
        )
        return Response(status=tries[-1][-1])

    (secret := tmp_path / "secret").write_text(f"{SECRET}\r\n", encoding="utf-8-sig")
    with serving_app(receiver) as address:
        settings = {"BESTMOVE_WEBHOOK_URL": address, "BESTMOVE_WEBHOOK_SECRET_FILE": secret}
        with serving(tmp_path, workers=2, **settings) as service:
            registry.switch(GAME, "canary", 1)
            eventually(lambda: len(tries) > 1)
            assert 'webhook_tries_total{result="failed"}' in service.get("/metrics").text
        registry.remove_alias(GAME, "canary")  # while no service runs
        statuses.append(204)
        with serving(tmp_path, **settings):
            eventually(lambda: tries[-1][1] == "model.remove")
    assert [each[1:] for each in tries[-3:]] == [
        ("model.switch", "canary", 500),
        ("model.switch", "canary", 204),
        ("model.remove", "canary", 204),
    ]
    assert len({each[0] for each in tries}) == 2


def test_a_receiver_that_drips_its_reply_has_only_so_long_in_all(registry, tmp_path):
    (secret := tmp_path / "secret").write_text(SECRET)
    with socket.create_server(("127.0.0.1", 0)) as receiver, (tmp_path / "log").open("w") as log:
        settings = {
            "BESTMOVE_WEBHOOK_URL": f"http://127.0.0.1:{receiver.getsockname()[1]}",
            "BESTMOVE_WEBHOOK_SECRET_FILE": secret,
        }
        command = [sys.executable, "-c", IMPATIENT, "serve"]
        with serving(tmp_path, command=command, stderr=log, **settings):
            registry.switch(GAME, "canary", 1)
            with receiver.accept()[0] as connection:
                connection.sendall(b"HTTP/1.1 200 OK\r\nSlow: ")

                def drip():
                    with suppress(ConnectionError):
                        connection.sendall(b"a")
                    return "did not take event" in (tmp_path / "log").read_text()

                eventually(drip)


@pytest.mark.parametrize(
    ("url", "secret"),
    [("localhost/hunter2", SECRET), ("http://localhost", "hunter2!"), ("http://localhost", None)],
)
def test_a_setting_that_cannot_work_is_refused_without_repeating_it(
    registry, tmp_path, url, secret
):
    (file := tmp_path / "secret").write_text(secret or "")
    settings = Settings(tmp_path, webhook_url=url, webhook_secret_file=secret and file)
    with pytest.raises(InvalidSetting) as caught:
        Webhook(settings, registry)
    assert "hunter2" not in str(caught.value)
