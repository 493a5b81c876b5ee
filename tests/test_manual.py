"""The manual's examples run, and it lacks no command, flag, setting or error."""

import doctest
import json
import re
import shlex
import subprocess

import click
import pytest

import bestmove
from bestmove.starters import starter
from bestmove_cli.main import main
from bestmove_service.problems import STATUS
from tests.positions import SOLITAIRE, TIC_TAC_TOE
from tests.processes import ROOT, environment, program, serving


def page(name):
    return (ROOT / name).read_text()


def blocks(name, language):
    return re.findall(f"```{language}\n(.*?)```", page(name), re.DOTALL)


def shell(script, home):
    run = subprocess.run(
        ["bash", "-ec", script], cwd=home, env=environment(home), capture_output=True, text=True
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
    assert SOLITAIRE.replay(SOLITAIRE.opening, solitaire["line"]) == SOLITAIRE.goal


def test_the_model_from_another_tool_is_graded_pushed_and_activated(tmp_path):
    [python] = blocks("docs/models.md", "python")
    commands = [block for block in blocks("docs/models.md", "sh") if "tree.onnx" in block]
    output = shell("\n".join([f"python -c {shlex.quote(python)}", *commands]), tmp_path)
    assert "Version 2 of tic-tac-toe is now active" in output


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
        for name, each in command.commands.items():
            yield from usage(each, f"{path} {name}")
    else:
        yield path
        yield from (each.opts[0] for each in command.params if isinstance(each, click.Option))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("docs/commands.md", list(usage(main))),
        (
            "docs/running.md",
            re.findall(r"BESTMOVE_\w+", page("service/bestmove_service/settings.py")),
        ),
        ("docs/api.md", list(STATUS)),
        ("docs/python.md", bestmove.__all__),
    ],
)
def test_the_manual_lacks_nothing(name, words):
    assert words
    assert [word for word in words if f"`{word}" not in page(name)] == []
