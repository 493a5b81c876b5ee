import re
from random import Random

import pyspiel
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bestmove import BestmoveError, best_move, check_game, find_game
from bestmove.games.catalogue import installed
from bestmove.games.interface.looks import draw
from bestmove.games.openspiel.rules import SpielGame
from bestmove.games.sampling import random_game
from bestmove.network.runtime import Network
from bestmove_service.app import create_app
from bestmove_service.inference.loaded import load
from bestmove_service.inference.models import Models, Serving
from bestmove_service.settings import Settings
from tests.depth import DEPTH
from tests.onnx_models import untrained
from tests.oracles import forced_for
from tests.processes import ROOT

GUIDE = (ROOT / "docs/openspiel.md").read_text()
LISTED = re.findall(r"`(\w+)`", GUIDE.partition("the games are")[2].partition("Any other")[0])
# Counts, names with commas, three plies a turn, and a board. `make test-deep` plays them all.
SAMPLE = ["mancala", "tic_tac_toe", "amazons", "breakthrough"]


@pytest.fixture
def spiel(site):
    def spiel(wanted):
        site.board("mine.toml", f'openspiel = "{wanted}"')
        return find_game("mine")

    return spiel


def test_the_guide_lists_every_game_that_fits():
    fitting = [
        each.short_name
        for each in pyspiel.registered_games()
        if (each.dynamics.name, each.chance_mode.name, each.information.name)
        == ("SEQUENTIAL", "DETERMINISTIC", "PERFECT_INFORMATION")
        and each.min_num_players <= 2 <= each.max_num_players
        and each.default_loadable
    ]
    assert sorted(fitting) == LISTED


@pytest.mark.parametrize("name", LISTED if DEPTH > 1 else SAMPLE)
def test_a_game_keeps_the_contract_and_is_played_whole_over_http(spiel, registry, location, name):
    check_game(game := spiel(name), games=1, seed=1)
    models, theirs, rng = Models(registry), pyspiel.load_game(name).new_initial_state(), Random(0)
    models.serving = Serving(active={"mine": load(game, 1, "sha256:0", untrained(game))})
    client = create_app(Settings(location), registry, models).test_client()
    position = client.get("/valid-actions?game=mine").json
    while not position["done"]:
        assert position["actions"] == sorted(theirs.legal_actions())
        assert bool(position["board"]) != ("picture" in position)
        asked = {"game": "mine", "state": position["state"]}
        if position["player"] == "first":
            move = client.post("/best-move", json=asked | {"budget": 50, "step": True}).json
            position = move["next"]
        else:
            move = rng.choice(position["moves"])
            position = client.post("/step", json=asked | {"action": move["name"]}).json
        assert move["name"] == theirs.action_to_string(move["action"])
        theirs.apply_action(move["action"])
    first = theirs.returns()[theirs.full_history()[0].player]
    assert position["outcome"] == {1: "first", 0: "draw", -1: "second"}[first]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ('openspiel = "backgammon"', "chance"),
        ('openspiel = "phantom_ttt"', "hidden information"),
        ('openspiel = "oshi_zumo"', "simultaneous moves"),
        ('openspiel = "chinese_checkers(players=3)"', "3 players"),
        ('openspiel = "hexx"', "no game 'hexx'"),
        ('openspiel = "hex(size=7)"', "Unknown parameter 'size'"),
        ('openspiel = "hex(board_size=7"', "OpenSpiel says"),
        ('openspiel = "nim(pile_sizes=0;0)"', "over before its first move"),
        ('openspiel = "gomoku(size=53)"', "8,192 are the most"),
        ("openspiel = 7", "must be text"),
        ('openspiel = "hex"\ngoal = "a1"', "line 2: 'goal' is not one of"),
    ],
)
def test_a_game_that_does_not_fit_is_refused_with_the_cause(site, saved, cause):
    site.board("mine.toml", saved)
    [fault] = installed().faults
    assert cause in fault.cause


def test_the_guides_file_gives_a_board_and_takes_only_its_own_states(site):
    site.board("hex.toml", re.search("```toml\n(.*?)```", GUIDE, re.DOTALL)[1])
    game = find_game("hex")
    state = game.replay(game.opening, "d4 a1")
    assert (game.write(state), game.path(game.opening, 24)) == ("start 24 0", {"to": 24})
    assert game.read(" Start, 24, 0\n") == state
    assert draw(game, state).split()[7:10] == ["1", "o", "."]
    for sent, cause in [("start 24 24", "action 2 is not legal"), (game.board(state), "`history`")]:
        with pytest.raises(BestmoveError, match=cause):
            game.read(sent)


MORRIS, MANCALA, HEX = (
    SpielGame(name, name, pyspiel.load_game(name))
    for name in ("nine_mens_morris", "mancala", "hex(board_size=5)")
)


@pytest.mark.parametrize("game", [MORRIS, MANCALA], ids=lambda game: game.id)
@given(seed=st.integers(0, 999), left=st.integers(1, 4))
def test_proofs_hold_where_the_rules_count_plies_or_give_extra_turns(game, seed, left):
    """Nine men's morris is drawn after 200 turns, which its observation does not show."""
    state, _ = list(random_game(game, seed))[-left]
    for choice in best_move(Network(game, untrained(game)), state, budget=300, lines=9).ranking:
        if choice.proven in ("win", "loss") and len(choice.line) <= 5:
            truth = forced_for(game, game.apply(state, choice.action), game.turn(state), 4)
            assert truth == {"win": 1, "loss": -1}[choice.proven]


def test_the_search_encodes_a_position_as_training_does():
    for state, _ in random_game(MANCALA, 0):
        packed = MANCALA.searchable(state).packed_features(MANCALA.features // 8 + 1)
        bits = [int.from_bytes(packed, "little") >> at & 1 for at in range(MANCALA.features)]
        assert bits == MANCALA.encode([state])[0].tolist()


@pytest.mark.parametrize(
    ("name", "images"),
    [
        ("hex(board_size=5)", 2),  # a mirror would change which cells touch
        ("connect_four", 2),
        ("breakthrough", 2),
        ("gomoku(size=6)", 8),
        ("chess", 0),
        ("mancala", 0),
    ],
)
def test_a_games_symmetries_are_found(name, images):
    assert len(set(SpielGame(name, name, pyspiel.load_game(name)).row_symmetries)) == images


@given(seed=st.integers(100, 999))
def test_hexs_symmetry_gives_the_inputs_of_the_game_turned_half_round(seed):
    for state, _ in random_game(HEX, seed):
        twin = HEX.read(" ".join(["start", *(str(24 - each) for each in state.history)]))
        assert (HEX.encode([state])[:, HEX.row_symmetries[1]] == HEX.encode([twin])).all()
