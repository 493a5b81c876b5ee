import os
import signal
import subprocess
from contextlib import contextmanager

import pytest

from bestmove_registry.auth.scopes import Scope
from tests.onnx_models import perfect, untrained
from tests.positions import TIC_TAC_TOE as GAME
from tests.processes import environment, eventually, program
from tests.test_manual import blocks

AT = "/models/tic-tac-toe/rollout"


def trying(service, seeds=range(40)):
    asked = (service.get(f"/best-move?game=tictactoe&seed={seed}") for seed in seeds)
    return {
        seed
        for seed, reply in zip(seeds, asked, strict=True)
        if reply.json()["model"]["version"] == 2
    }


def test_under_load_a_rollout_grows_and_stops_alike_on_two_replicas(registry, deploy, load):
    registry.push(GAME, perfect(2), {})
    with deploy() as one, deploy() as other, load(one, other):
        before = set()
        for percent in (10, 50, 100):
            one.put(AT, json={"version": 2, "percent": percent}).raise_for_status()
            before, earlier = (
                eventually(
                    lambda was=before: (
                        (now := trying(one)) > was and trying(one) == now == trying(other) and now
                    )
                ),
                before,
            )
            assert earlier < before
        assert len(before) == 40
        assert other.delete(AT).json() == {"ended": {"version": 2, "percent": 100}}
        eventually(lambda: not trying(one) | trying(other))


SITE = """
import { existsSync } from "node:fs";
import { play } from "./guide.mjs";

// It takes the first free cell, which a perfect engine always beats. A hasty one resigns instead.
const move = (position) => (existsSync("hasty") ? null : position.actions[0]);
const user = { address: "192.0.2.1", move };
const report = (error) => console.log(error.cause?.code ?? error.message);
for (const engine of "xxxxxxxo") {
  (async () => {
    for (;;) await play("tic-tac-toe", "best", engine, user).catch(report);
  })();
}
"""


@contextmanager
def site(folder, service, token):
    """Plays the frontends' guide's loop, game after game. Yields the games' errors, at the end."""
    (folder / "guide.mjs").write_text(blocks("docs/frontends.md", "js")[-1])
    (folder / "site.mjs").write_text(SITE)
    env = environment(folder, BESTMOVE_URL=str(service.base_url).rstrip("/"), BESTMOVE_TOKEN=token)
    command, errors = [program("node"), "site.mjs"], []
    with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True) as node:
        try:
            yield errors
        finally:
            node.kill()
            errors += node.stdout.read().splitlines()


@pytest.mark.parametrize("location", ["postgres"], indirect=True)
def test_with_nobody_touching_it_a_weak_model_is_stopped_and_a_sound_one_activated(
    registry, deploy, tmp_path
):
    token = registry.tokens.create("site", [Scope.REPORT])
    weak, sound = (registry.push(GAME, x, {})[0].version for x in (untrained(GAME), perfect(2)))
    with (
        deploy() as one,
        deploy() as other,
        site(tmp_path, one, token) as spared,
        site(tmp_path, other, token) as struck,
    ):
        registry.roll_out(GAME, weak, 30, auto=True, force=True, reason="it fails the gate")
        eventually(lambda: registry.progress(GAME)["results"])
        os.kill(other.workers()[0], signal.SIGKILL)
        assert eventually(lambda: registry.progress(GAME)["ending"], 200) == "stopped"
        (tmp_path / "hasty").touch()
        registry.roll_out(GAME, sound, 40, auto=True)
        ending = eventually(lambda: registry.progress(GAME)["ending"], 200)
    assert ending == "activated"
    decisions = [e for e in registry.history(GAME) if e["actor"] == "bestmove"]
    assert [(each["event"], each["percent"]) for each in decisions[:3]] == [
        ("switch", None),
        ("rollout_end", None),
        ("rollout", 50),
    ]
    assert [each["from"] for each in decisions if each["event"] == "rollout_end"] == [sound, weak]
    assert spared == []
    assert set(struck) <= {"ECONNRESET", "EPIPE", "UND_ERR_SOCKET"}  # the killed worker's own
