"""The manual's examples run, and it lacks no command, setting, metric or error."""

import doctest
import json
import re
import shlex
import subprocess
import tomllib

import click
import pytest
import yaml
from playwright.sync_api import expect, sync_playwright

import bestmove
from benchmarks.results.solitaire_training import PLAIN
from bestmove.starters import starter
from bestmove_cli.main import main
from bestmove_service.http.problems import STATUS
from tests.browser.conftest import FLAGS
from tests.databases import open_registry
from tests.depth import deep
from tests.onnx_models import clamped, perfect, untrained
from tests.positions import CHECKERS, TIC_TAC_TOE
from tests.processes import ROOT, chromium, environment, node_modules, program, serving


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


def test_the_readmes_commands_are_the_tutorials_in_the_same_order():
    """So the tutorial's test runs them too, and only one model is trained."""
    readme, tutorial = (
        iter("".join(blocks(name, "sh")).splitlines()) for name in ("README.md", "docs/tutorial.md")
    )
    assert [line for line in readme if line not in tutorial] == []


def test_the_tutorial_trains_pushes_switches_and_rolls_back(tmp_path):
    """The server and the virtual environment of the tests stand in for those from `make`."""
    program("curl")
    scripts = [each for each in blocks("docs/tutorial.md", "sh") if not each.startswith("make ")]
    with serving(tmp_path) as service:
        outputs = [
            shell(each.replace("localhost:8000", f"127.0.0.1:{service.port}"), tmp_path)
            for each in scripts
        ]
    replies = [
        json.loads(output.splitlines()[-1])
        for script, output in zip(scripts, outputs, strict=True)
        if "curl" in script
    ]
    assert (tmp_path / "mine.onnx").read_bytes() != starter(TIC_TAC_TOE).model
    assert [(each["name"], each["model"]["version"]) for each in replies] == [
        ("c1", 1),
        ("b2", 2),  # only the centre holds the draw against a corner
        ("b2", 2),
        ("b2", 1),
    ]


def test_the_tutorials_page_plays_a_game(tmp_path, live):
    [source], path = blocks("docs/tutorial.md", "html"), chromium()
    file = tmp_path / "board.html"
    file.write_text(source.replace("localhost:8000", f"127.0.0.1:{live.port}"))
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=FLAGS) as browser,
    ):
        tab, sent = browser.new_page(), []
        tab.on("request", lambda each: "best-move" in each.url and sent.append(each.post_data_json))
        tab.goto(file.as_uri())
        cells = tab.get_by_role("button")
        for mine, answer in [(0, 4), (1, 2), (3, 6)]:  # o blocks twice, and so makes its own line
            cells.nth(mine).click()
            expect(cells.nth(answer)).to_have_text("o")
        expect(tab.locator("#message")).to_have_text("Result: o")
    assert len({each["seed"] for each in sent}) == 1


def test_the_board_with_its_own_marks_is_read(live):
    [body] = blocks("docs/boards.md", "json")
    assert live.post("/valid-actions", content=body).json()["state"] == "x...o...."


def test_the_model_from_another_tool_is_graded_pushed_and_pulled(tmp_path):
    [python] = blocks("docs/models.md", "python")
    commands = [block for block in blocks("docs/models.md", "sh") if "tree.onnx" in block]
    output = shell("\n".join([f"python -c {shlex.quote(python)}", *commands]), tmp_path)
    assert "It fails the gate." in output
    assert (tmp_path / "copy.onnx").read_bytes() == (tmp_path / "tree.onnx").read_bytes()


def test_the_ci_pages_workflow_and_its_curls_each_go_live_through_the_gate(tmp_path):
    program("curl")
    workflow, _ = map(yaml.safe_load, blocks("docs/ci.md", "yaml"))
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


@pytest.mark.usefixtures("remembered_exams")
def test_a_re_run_of_the_workflow_switches_nothing_though_it_trains_other_bytes(tmp_path):
    workflow, _ = blocks("docs/ci.md", "yaml")
    assert "vars." not in workflow  # a fork's pull request has none
    registry = open_registry(tmp_path / "registry.sqlite")
    registry.switch(TIC_TAC_TOE, "active", registry.push(TIC_TAC_TOE, perfect(2), {})[0].version)
    (tmp_path / "model.onnx").write_bytes(perfect(3))
    release = yaml.safe_load(workflow)["jobs"]["model"]["steps"][-1]["run"]
    assert "Stored as version 3" in shell(release, tmp_path, GITHUB_RUN_ATTEMPT=2)
    assert registry.record(TIC_TAC_TOE, "active").version == 2


@deep
def test_the_nightly_workflow_rolls_out_a_gain_and_passes_without_one(tmp_path):
    """Other bytes for the starter stand in for a trained model: a gain, and then none."""
    _, workflow = map(yaml.safe_load, blocks("docs/ci.md", "yaml"))
    job = workflow["jobs"]["model"]
    _, _, pull, train, push = (step.get("run") for step in job["steps"])
    assert ("--from live.onnx" in train, job["env"]["GAME"]) == (True, CHECKERS.id)
    registry = open_registry(tmp_path / "registry.sqlite")
    registry.push(CHECKERS, untrained(CHECKERS), {})
    registry.switch(CHECKERS, "active", 2, force=True, reason="a weak start")
    shipped = starter(CHECKERS).model

    def night(model):
        (tmp_path / "next.onnx").write_bytes(model)
        return shell(f"{pull}\n{push}", tmp_path, GAME=CHECKERS.id)

    assert "now has 10% of the players. It climbs" in night(clamped(shipped))
    assert "only stored" in night(clamped(shipped))
    registry.switch(CHECKERS, "active", 3)
    assert "It is no gain" in night(shipped)


@pytest.mark.usefixtures("remembered_exams")
def test_the_operators_page_switches_rolls_back_and_moves_to_postgres(tmp_path, postgres):
    """A server on this machine stands in for the container, and a local push for CI."""
    program("curl"), program("openssl")
    start, *daily, restore, move = blocks("docs/operating.md", "sh")
    inside = "env -u BESTMOVE_URL -u BESTMOVE_TOKEN "
    shell(re.sub("docker compose up.*", "", start), tmp_path)
    secret = (tmp_path / ".env").read_text().strip().removeprefix("FIRST_TOKEN_FILE=")
    open_registry(tmp_path / "registry.sqlite").push(TIC_TAC_TOE, perfect(1), {})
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
    events = open_registry(url).history(TIC_TAC_TOE, limit=3)[::-1]
    assert [(each["event"], each["alias"], each["to"]) for each in events] == [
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


def test_the_plain_learner_that_is_shown_is_the_one_that_is_measured():
    [settings] = map(tomllib.loads, blocks("benchmarks/results.md", "toml"))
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


def commands_under(command, path="bestmove"):
    """Each command that can be run, with the words that run it."""
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from commands_under(command.get_command(None, name), f"{path} {name}")
    else:
        yield path, command


COMMANDS = dict(commands_under(main))


def test_every_flag_has_a_help_text_or_lists_its_choices():
    """The manual leaves the flags to `--help`."""
    unexplained = [
        f"{path} {flag.opts[0]}"
        for path, command in COMMANDS.items()
        for flag in command.params
        if isinstance(flag, click.Option) and not flag.help
    ]
    assert unexplained == []


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("docs/commands.md", list(COMMANDS)),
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


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for source in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("benchmarks/*.md")]:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", source.read_text()):
            target = source.parent / path if path else source
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{source.name}: {path}#{anchor}")
    assert broken == []


def test_the_index_links_to_every_page():
    pages = {each.name for each in ROOT.glob("docs/*.md")} - {"README.md"}
    assert [name for name in pages if f"]({name})" not in page("docs/README.md")] == []


def anchors(file):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}
