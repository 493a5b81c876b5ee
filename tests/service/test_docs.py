import os
import subprocess

import pytest
import yaml
from werkzeug.exceptions import NotFound
from werkzeug.middleware.dispatcher import DispatcherMiddleware

import bestmove
from bestmove_registry.scopes import Scope
from bestmove_service import play
from bestmove_service.observing import template
from bestmove_service.problems import STATUS
from tests.processes import BIN, ROOT, program, serving, serving_app

SPEC = yaml.safe_load((ROOT / "openapi.yaml").read_text())


def resolve(node):
    if "$ref" not in node:
        return node
    _, _, section, name = node["$ref"].split("/")
    return SPEC["components"][section][name]


def test_the_description_and_the_routes_agree(client):
    routes = {
        (template(rule.rule), method.lower())
        for rule in client.application.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
        if rule.endpoint not in ("docs.asset", "docs.to_page")
    }
    assert routes == {
        (path, method)
        for path, item in SPEC["paths"].items()
        for method in item.keys() - {"parameters"}
    }
    assert SPEC["info"]["version"] == bestmove.__version__
    assert SPEC["components"]["schemas"]["Problem"]["properties"]["code"]["enum"] == list(STATUS)


@pytest.mark.parametrize(
    ("path", "schema"),
    [("/valid-actions", play.POSITION), ("/step", play.STEP), ("/best-move", play.SEARCH)],
)
def test_the_description_and_the_schemas_have_the_same_fields(path, schema):
    fields = {name: field.required for name, field in schema.fields.items()}
    query = [
        each
        for each in map(resolve, SPEC["paths"][path]["get"]["parameters"])
        if each["in"] == "query"
    ]
    assert {each["name"]: each.get("required", False) for each in query} == fields
    body = resolve(
        SPEC["paths"][path]["post"]["requestBody"]["content"]["application/json"]["schema"]
    )
    assert {name: name in body["required"] for name in body["properties"]} == fields | {"_": False}


def test_schemathesis_finds_no_fault_in_the_live_server(registry, tmp_path):
    config = ROOT / "tests/service/schemathesis.toml"
    token = registry.tokens.create("fuzzer", [Scope.OPERATE])
    command = [BIN / "schemathesis", "--config-file", config, "run"]
    with serving(tmp_path, BESTMOVE_LOG_LEVEL="warning") as service:
        command += [f"{service.base_url}/openapi.yaml", "-H", f"Authorization: Bearer {token}"]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


def test_the_docs_page_renders_under_a_sub_path_with_no_other_host(client, tmp_path):
    proxy = DispatcherMiddleware(NotFound(), {"/api": client.application})
    command = [
        program("chromium"),
        *("--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"),
        *(
            "--disable-component-update",
            "--disable-sync",
            f"--user-data-dir={tmp_path / 'profile'}",
        ),
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        *["--no-sandbox"] * (os.geteuid() == 0),
        *("--virtual-time-budget=10000", "--dump-dom"),
    ]
    with serving_app(proxy) as address:
        run = subprocess.run([*command, f"{address}/api/"], capture_output=True, timeout=120)
    page = run.stdout.decode()
    assert all(f'data-path="{path}"' in page for path in SPEC["paths"])
    assert 'src="http' not in page
