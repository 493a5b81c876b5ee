"""nginx.conf, in a real nginx before a real service. Only its addresses and paths are changed."""

import re
import shutil
import ssl
import subprocess

import httpx
import pytest

from tests.databases import open_registry
from tests.processes import ROOT, bearer, free_port, listening, program, serving

MAIN = """
daemon off; master_process off; pid nginx.pid; error_log stderr crit; events {}
http {
    access_log off; client_body_temp_path .; proxy_temp_path .;
    fastcgi_temp_path .; scgi_temp_path .; uwsgi_temp_path .;
    include site.conf;
}
"""


@pytest.fixture
def public(tmp_path):
    nginx = program("nginx", lambda name: shutil.which(name) or shutil.which(f"/usr/sbin/{name}"))
    certify = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=bestmove"
    files = "-keyout privkey.pem -out fullchain.pem -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([program("openssl"), *f"{certify} {files}".split()], cwd=tmp_path, check=True)
    with serving(tmp_path, BESTMOVE_LOG_LEVEL="warning") as service:
        site, port = (ROOT / "nginx.conf").read_text(), free_port()
        site = site.replace(":8000", f":{service.port}").replace(" 443 ", f" 127.0.0.1:{port} ")
        (tmp_path / "site.conf").write_text(re.sub("/etc/letsencrypt/.*/", "", site))
        (tmp_path / "main.conf").write_text(MAIN)
        trusted = ssl.create_default_context(cafile=tmp_path / "fullchain.pem")
        address = f"https://127.0.0.1:{port}"
        with (
            listening([nginx, "-p", tmp_path, "-c", "main.conf", "-e", "stderr"], port),
            httpx.Client(base_url=address, verify=trusted, trust_env=False, timeout=120) as client,
        ):
            yield client


def test_the_site_serves_over_tls_hides_the_metrics_and_limits_the_rate(public, tmp_path):
    move = public.get("/best-move?game=tic-tac-toe&state=xx.oo....")
    assert (move.json()["name"], "Strict-Transport-Security" in move.headers) == ("c1", True)
    assert public.get(f"/valid-actions?game=chess&_={'0' * 15_000}").status_code == 200
    for path in ("/metrics", "/%6detrics", "/metrics?a", "/metrics/", "/.//metrics"):
        assert public.get(path).status_code == 404

    token = open_registry(tmp_path / "registry.sqlite").tokens.create("ci", ["publish"])
    large = public.post("/models/chess", content=bytes(3 * 2**20), headers=bearer(token))
    assert large.json()["code"] == "invalid_model"  # the service's answer, and not nginx's 413

    replies = (public.get("/healthz") for _ in range(5000))
    refusal = next(each for each in replies if each.status_code != 200)
    assert (refusal.status_code, refusal.json()["code"]) == (429, "too_many_requests")
    assert (refusal.headers["Retry-After"], refusal.headers["Access-Control-Allow-Origin"]) == (
        "1",
        "*",
    )
