import subprocess
import sys

import pytest

# In a process of its own, since what the C library keeps depends on all that came before.
SEARCHES = """
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

from bestmove import best_move, find_game, load_network

network, together = load_network(find_game("chess")), Barrier(16)

def search(pause):
    best_move(network, network.game.opening, budget=2_000_000, pause=pause)

def megabytes():
    return int(re.search(r"VmRSS:\\s*(\\d+)", Path("/proc/self/status").read_text())[1]) // 1024

search(lambda: False)
before = megabytes()
with ThreadPoolExecutor(16) as pool:
    for _ in range(2):
        list(pool.map(search, [lambda: together.wait() is None] * 16))
print(megabytes() - before)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_the_tables_of_searches_that_have_ended_are_given_back():
    assert int(subprocess.check_output([sys.executable, "-c", SEARCHES])) < 30
