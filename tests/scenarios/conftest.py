"""Whole deployments: gunicorn, PostgreSQL and Redis, under load and with faults."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle
from threading import Event

import httpx
import pytest

from bestmove_registry.auth.scopes import Scope
from tests.positions import TIC_TAC_TOE as GAME
from tests.positions import open_tic_tac_toe_states
from tests.processes import bearer, serving


@pytest.fixture
def deploy(tmp_path, registry, location):
    """Starts a server on `registry`. Its client holds an operator's token."""
    headers = bearer(registry.tokens.create("ops", [Scope.OPERATE]))

    @contextmanager
    def deploy(**options):
        settings = {"BESTMOVE_REGISTRY": location, "BESTMOVE_LOG_LEVEL": "warning"}
        with serving(tmp_path, **settings, **options) as service:
            service.headers = headers
            yield service

    return deploy


@pytest.fixture
def load():
    """Plays on these servers until the block ends. Every request must succeed."""

    @contextmanager
    def load(*services, pause=0.025):
        done, answers = Event(), []

        def play(service):
            with httpx.Client(base_url=service.base_url, timeout=30, trust_env=False) as client:
                for turn, state in enumerate(cycle(open_tic_tac_toe_states()[::150])):
                    if done.wait(pause):
                        return
                    asked = {"game": GAME.id, "state": GAME.write(state)}
                    headers = {} if turn % 5 else {"Connection": "close"}  # to meet every worker
                    response = client.get("/best-move", params=asked, headers=headers)
                    answers.append(response.raise_for_status().json())

        with ThreadPoolExecutor(8) as pool:
            players = [pool.submit(play, service) for service in services * 2]
            try:
                yield answers
            finally:
                done.set()
        assert [player.exception() for player in players] == [None] * len(players)
        assert answers

    return load
