from benchmarks import drill
from tests.onnx_models import perfect, untrained
from tests.positions import TIC_TAC_TOE as GAME
from tests.processes import eventually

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


def test_a_weaker_version_at_a_fifth_is_told_apart_by_the_metrics(registry, deploy):
    registry.push(GAME, untrained(GAME), {})
    registry.roll_out(GAME, 2, 20, force=True, reason="a drill")
    with deploy() as service:
        for seed in range(200):
            drill.play(service, seed)
        (active, many), (weaker, few) = drill.scores(service).values()
    assert (many + few, active - many**-0.5 > weaker + few**-0.5) == (200, True)
