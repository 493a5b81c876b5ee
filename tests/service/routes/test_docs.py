import os
import subprocess
from string import Template

import pytest
import yaml

import bestmove
from bestmove_registry.auth.scopes import Scope
from bestmove_service.http.problems import STATUS
from bestmove_service.routes import play
from bestmove_service.telemetry.requests import template
from bestmove_service.training.form import RUN
from tests.databases import sql
from tests.depth import DEPTH, scaled
from tests.processes import BIN, ROOT, SERVE, serving

HOOKS = ROOT / "tests/service/routes/schemathesis_hooks.py"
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
        if rule.endpoint not in ("docs.asset", "docs.to_page") and "/web/" not in rule.rule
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


@pytest.mark.parametrize("mode", ["positive", "negative"] if DEPTH > 1 else ["positive"])
def test_schemathesis_finds_no_fault_in_the_live_server(registry, location, tmp_path, mode):
    settings = Template((ROOT / "tests/service/routes/schemathesis.toml").read_text())
    config = tmp_path / "schemathesis.toml"
    config.write_text(settings.substitute(mode=mode, many=scaled(8), few=scaled(3)))
    token = registry.tokens.create("fuzzer", [Scope.OPERATE])
    command = [BIN / "schemathesis", "--config-file", config, "run"]
    # A run that never ends holds the lock, so that no request starts a real one.
    registry.runs.report(
        registry.runs.start(RUN.read({"game": "solitaire"}).plan(None), "ci").id, state="saving"
    )
    sql(location, "UPDATE training_runs SET seen_at = '9999-01-01 00:00:00'")
    options = {"command": (*SERVE, "--training"), "BESTMOVE_LOG_LEVEL": "warning"}
    with serving(tmp_path, **options) as service:
        command += [f"{service.base_url}/openapi.yaml", "-H", f"Authorization: Bearer {token}"]
        hooks = {"SCHEMATHESIS_HOOKS": str(HOOKS)} if mode == "negative" else {}
        run = subprocess.run(
            command, env=os.environ | hooks, cwd=tmp_path, capture_output=True, text=True
        )
    assert run.returncode == 0, run.stdout + run.stderr
