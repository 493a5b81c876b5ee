"""The manual's examples run, and it lacks no command, flag, setting, metric or error."""

import doctest
import json
import re
import shlex
import subprocess
import tomllib

import click
import pytest
import yaml

import bestmove
from benchmarks.results.solitaire_training import PLAIN
from bestmove.starters import starter
from bestmove_cli.main import main
from bestmove_cli.train.options import PLAN
from bestmove_service.http.problems import STATUS
from tests.databases import open_registry
from tests.positions import GOAL, SOLITAIRE, TIC_TAC_TOE
from tests.processes import ROOT, environment, node_modules, program, serving

SETTINGS = [(each.secondary_opts or each.opts)[0] for each in PLAN]


def page(name):
    return (ROOT / name).read_text()


def blocks(name, language):
    return re.findall(f"```{language}\n(.*?)```", page(name), re.DOTALL)


def shell(script, home, **settings):
    run = subprocess.run(
        ["bash", "-ec", script],
        cwd=home,
        env=environment(home, **settings),
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    return run.stdout


def test_the_readme_trains_pushes_switches_and_plays(tmp_path):
    program("curl")
    scripts = [block for block in blocks("README.md", "sh") if "curl" in block]
    with serving(tmp_path) as service:
        outputs = [
            shell(each.replace("localhost:8000", f"127.0.0.1:{service.port}"), tmp_path)
            for each in scripts
        ]
    first, tic_tac_toe, solitaire = (json.loads(output.splitlines()[-1]) for output in outputs)
    assert (first["action"], first["model"]["version"]) == (2, 1)
    assert (tmp_path / "mine.onnx").read_bytes() != starter(TIC_TAC_TOE).model
    assert (tic_tac_toe["name"], tic_tac_toe["model"]["version"]) == ("b2", 2)
    assert (solitaire["proven"], solitaire["model"]["version"]) == ("win", 2)
    assert SOLITAIRE.replay(SOLITAIRE.opening, solitaire["line"]) == GOAL


def test_the_model_from_another_tool_is_graded_pushed_and_pulled(tmp_path):
    [python] = blocks("docs/models.md", "python")
    commands = [block for block in blocks("docs/models.md", "sh") if "tree.onnx" in block]
    output = shell("\n".join([f"python -c {shlex.quote(python)}", *commands]), tmp_path)
    assert "It fails the gate." in output
    assert (tmp_path / "copy.onnx").read_bytes() == (tmp_path / "tree.onnx").read_bytes()


def test_the_ci_pages_workflow_and_its_curls_each_go_live_through_the_gate(tmp_path):
    program("curl")
    [workflow] = map(yaml.safe_load, blocks("docs/ci.md", "yaml"))
    install, *steps = (step for step in workflow["jobs"]["model"]["steps"] if "run" in step)
    assert install["run"].endswith('@${COMMIT:?}"')
    assert {step["uses"][-2:] for step in workflow["jobs"]["model"]["steps"][:2]} == {
        "v6"
    }  # Node 24
    curls = [{"run": block, "env": "the token"} for block in blocks("docs/ci.md", "sh")]
    for job, reason in [(steps, "commit abc"), (curls, "nightly run")]:
        registry = open_registry((home := tmp_path / reason) / "registry.sqlite")
        token = {"BESTMOVE_TOKEN": registry.tokens.create("ci", ["publish", "promote"])}
        with serving(home) as service:
            runner = {
                "BESTMOVE_URL": service.base_url,
                "GITHUB_RUN_NUMBER": 12,
                "GITHUB_SHA": "abc",
            }
            for step in job:
                shell(step["run"], tmp_path, **runner, **(token if "env" in step else {}))
        active, switch = registry.record(TIC_TAC_TOE, "active"), registry.history(TIC_TAC_TOE)[0]
        assert (active.version, active.card["seed"]) == (2, 12)
        assert (switch["actor"], switch["reason"], switch["forced"]) == ("ci", reason, False)


def test_the_operators_page_switches_rolls_back_and_moves_to_postgres(tmp_path, postgres):
    """A server on this machine stands in for the container."""
    program("curl"), program("openssl")
    start, *daily, restore, move = blocks("docs/operating.md", "sh")
    inside = "env -u BESTMOVE_URL -u BESTMOVE_TOKEN "
    shell(re.sub("docker compose up.*", "", start), tmp_path)
    secret = (tmp_path / ".env").read_text().strip().removeprefix("FIRST_TOKEN_FILE=")
    with serving(tmp_path, BESTMOVE_BOOTSTRAP_TOKEN_FILE=secret) as service:
        script = "".join(daily).replace("http://localhost:8000", str(service.base_url))
        script = script.replace("docker compose exec bestmove ", inside).replace("/data/", "")
        output = shell(script.replace('docker compose cp "bestmove:', 'cp "'), tmp_path)
    assert re.search(r'"serving": {[^}]*"tic-tac-toe": 2', output)

    in_a_container = "docker compose run --rm (-T )?bestmove "
    shell(re.sub(in_a_container, "", restore), tmp_path, BESTMOVE_REGISTRY="restored.sqlite")
    assert len(open_registry(tmp_path / "restored.sqlite").history(TIC_TAC_TOE)) == 6

    open_registry(tmp_path / "registry.sqlite").tokens.revoke("bootstrap")
    move = re.sub("docker compose .*", "", re.sub(in_a_container, "", move)).replace("/data/", "")
    url = postgres.new_database()
    shell(re.sub("echo .REGISTRY_PASSWORD.*", f"export BESTMOVE_REGISTRY={url}", move), tmp_path)
    assert open_registry(url).tokens.is_revoked((tmp_path / secret).read_text().strip())
    events = open_registry(url).history(TIC_TAC_TOE, limit=4)[::-1]
    assert [(each["event"], each["alias"], each["to"]) for each in events] == [
        ("push", None, 2),
        ("switch", "canary", 2),
        ("switch", "active", 2),
        ("rollback", "active", 1),
    ]
    assert {(each["actor"], each["forced"]) for each in events} == {("bootstrap", False)}


def test_the_generated_typescript_client_compiles_and_plays_a_game(tmp_path, live):
    [source], [_install, commands] = (blocks("docs/typescript.md", each) for each in ("ts", "sh"))
    (tmp_path / "node_modules").symlink_to(node_modules())
    (tmp_path / "package.json").write_text('{"type": "module"}')
    address = "localhost:8000", f"127.0.0.1:{live.port}"
    (tmp_path / "game.ts").write_text(source.replace(*address))
    output = shell(commands.replace(*address), tmp_path)
    assert output.splitlines()[-1] == "xxoxo.o.. o"  # o blocks twice, and so makes its own line


def test_the_plain_learner_in_the_manual_is_the_one_that_is_measured():
    [settings] = map(tomllib.loads, blocks("docs/training.md", "toml"))
    assert settings == PLAIN | {"hidden": [10]}


def test_the_drawn_move_is_what_the_command_prints(tmp_path):
    [session] = blocks("docs/commands.md", "console")
    command, printed = session.removeprefix("$ ").split("\n", 1)
    assert shell(command, tmp_path) == printed


def test_the_python_examples_run():
    for results in (
        doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False),
        doctest.testmod(bestmove),
        doctest.testmod(bestmove.games),
    ):
        assert results.attempted
        assert not results.failed


def usage(command, path="bestmove"):
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from usage(command.get_command(None, name), f"{path} {name}")
    else:
        yield path
        yield from (
            (each.secondary_opts or each.opts)[0]
            for each in command.params
            if isinstance(each, click.Option)
        )


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("docs/commands.md", [word for word in usage(main) if word not in SETTINGS]),
        ("docs/training.md", SETTINGS),
        (
            "docs/running.md",
            re.findall(r"BESTMOVE_\w+", page("service/bestmove_service/settings.py")),
        ),
        (
            "docs/running.md",
            re.findall(r'"(bestmove_\w+)"', page("service/bestmove_service/telemetry/metrics.py")),
        ),
        ("docs/api.md", list(STATUS)),
        ("docs/python.md", bestmove.__all__),
    ],
)
def test_the_manual_lacks_nothing(name, words):
    assert words
    assert [word for word in words if f"`{word}" not in page(name)] == []
