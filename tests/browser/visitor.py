"""Uses the page as a person would: by roles, names and keys."""

import re
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from tests.processes import node_modules

PATIENCE_MS = 60_000  # the tests share their cores
expect.set_options(timeout=PATIENCE_MS)


class Visitor:
    def __init__(self, page, base_url):
        self.page, self.base_url = page, f"{base_url}/"
        self.errors, self.requests = [], []
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", lambda said: said.type == "error" and self.errors.append(said.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.requests.append(request))

    def go(self, address=""):
        self.page.goto(self.base_url + address)

    def address(self):
        return dict(parse_qsl(urlsplit(self.page.url).fragment.partition("?")[2]))

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    def field(self, name):
        return self.page.get_by_label(re.compile(rf"^\s*{name}")).filter(visible=True)

    def cell(self, name):
        return self.page.get_by_role("button", name=re.compile(f"^{name}, "))

    def cells(self, **state):
        board = self.page.get_by_role("group", name=re.compile("board$"))
        return board.get_by_role("button", **state)

    def version(self, number):
        """Its row in the table of versions."""
        link = self.page.get_by_role("link", name=re.compile(rf"^v{number}\b"))
        return self.page.get_by_role("table", name="Versions").get_by_role("row").filter(has=link)

    def open_version(self, number):
        """Goes to its own page, from its game's or another version's."""
        if "version" in self.address():
            self.page.get_by_role("heading").get_by_role("link").nth(1).click()
        self.version(number).get_by_role("link").click()
        page = self.page.get_by_role("article", name="This version")
        expect(page).to_contain_text(f"v{number}")
        return page

    def drag(self, source, target):
        self.cell(source).drag_to(self.cell(target), force=True, steps=3)

    def listed(self):
        """The rows of the list of moves."""
        moves = self.page.get_by_role("list", name=re.compile("^(Judged m|M)oves$"))
        return moves.get_by_role("listitem")

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def visit(self, view):
        self.page.get_by_role("link", name=view, exact=True).click()

    def move(self, *moves):
        for name in "-".join(moves).split("-"):
            self.cell(name).click()

    def give_token(self, token):
        self.field("Token").fill(token)
        self.page.keyboard.press("Enter")
        expect(self.button("Forget token")).to_be_visible()

    def sees(self, text, **options):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible(**options)

    def may_press(self, *names):
        """These cells, in reading order, and no others."""
        cells = self.cells(disabled=False)
        expect(cells).to_have_count(len(names))
        assert [cell.get_attribute("aria-label").split(",")[0] for cell in cells.all()] == [*names]

    def snippet(self, title):
        return self.page.get_by_role("group", name=title, exact=True).text_content()

    def sent(self, route):
        """The bodies of its requests to a route."""
        return [each.post_data_json for each in self.requests if each.url.endswith(f"/{route}")]

    def excuse(self, count):
        """Chromium itself reports each request that fails, however well the page takes it."""
        assert [each.split(":")[0] for each in self.errors] == ["Failed to load resource"] * count
        self.errors.clear()

    def audit(self):
        """axe-core finds nothing, and nothing sticks out sideways."""
        page = self.page
        if not page.evaluate("'axe' in window"):
            page.evaluate((node_modules() / "axe-core/axe.min.js").read_text("utf-8"))
        page.evaluate("Promise.allSettled(document.getAnimations().map((each) => each.finished))")
        found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
