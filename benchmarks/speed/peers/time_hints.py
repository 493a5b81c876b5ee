"""Times `best_move` on the solitaire positions on standard input, with the bestmove at hand."""

import json
import sys
from time import process_time

from bestmove import best_move, find_game, load_network

game = find_game("solitaire")
network = load_network(game)
best_move(network, game.opening)
for state in map(game.read, sys.stdin.read().split()):
    started = process_time()
    answer = best_move(network, state)
    milliseconds = 1000 * (process_time() - started)
    pegs = game.write(game.replay(state, answer.line)).count("1")
    print(json.dumps({"ms": milliseconds, "proven": answer.proven, "pegs": pegs}))
