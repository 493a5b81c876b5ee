"""The web page in Chromium, against a real server."""

import pytest
from playwright.sync_api import sync_playwright

from bestmove.starters import starter
from bestmove_registry import grader
from bestmove_registry.auth.scopes import Scope
from tests.browser.visitor import Visitor
from tests.processes import SERVE, chromium, serving

FLAGS = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


@pytest.fixture(scope="module")  # while it is open, no other test could start an event loop
def browser():
    path = chromium()
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=FLAGS) as browser,
    ):
        yield browser


@pytest.fixture
def arrive(browser):
    """Opens a tab on a server. It may log no error, and ask nothing of another host."""
    visitors = []

    def arrive(base_url, **options):
        visitors.append(Visitor(browser.new_page(**options), base_url))
        return visitors[-1]

    yield arrive
    for visitor in visitors:
        visitor.page.close()
        assert visitor.errors == []
        assert all(each.url.startswith(visitor.base_url) for each in visitor.requests)


@pytest.fixture
def player(arrive, live):
    return arrive(live.base_url)


@pytest.fixture
def operator(arrive, registry, tmp_path):
    """A tab on a server of its own, which trains. The visitor has a `token`, not yet given."""
    options = {"workers": 1, "command": (*SERVE, "--training"), "BESTMOVE_LOG_LEVEL": "warning"}
    with serving(tmp_path, **options) as service:
        visitor = arrive(service.base_url)
        visitor.token = registry.tokens.create("ops", [Scope.OPERATE])
        yield visitor
        visitor.page.close()  # it polls, and would miss its server


@pytest.fixture
def ungraded(monkeypatch):
    """What is pushed in this process gets the starter's grade, and sits no exam."""
    monkeypatch.setattr(grader, "examine", lambda game, model, exam: starter(game).grade)
