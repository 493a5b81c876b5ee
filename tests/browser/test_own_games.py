from playwright.sync_api import expect

from tests.own_games.conftest import SIX_BY_SIX, STONES, bestmove, example, site  # noqa: F401
from tests.processes import serving


def test_the_page_draws_and_plays_games_that_it_has_never_seen(arrive, site, example, tmp_path):  # noqa: F811
    site.use(example)
    site.package("stones", STONES)
    site.board("six.toml", SIX_BY_SIX)
    with serving(tmp_path, BESTMOVE_BOARDS=site.folder) as service:
        visitor = arrive(service.base_url)
        visitor.go("#play?game=connect-four&side=both")
        visitor.may_press(*(f"{column}6" for column in "abcdefg"))
        visitor.move("d6", "d5")
        expect(visitor.cell("d5")).to_have_accessible_name("d5, yellow")
        expect(visitor.cell("d6").locator("circle")).to_have_attribute("fill", "#d6453d")
        visitor.audit()

        visitor.go("#play?game=stones&side=both")
        visitor.press("3", "3", "3", "1")
        visitor.sees("Second wins")

        visitor.go("#play?game=six")
        visitor.move("d2-b2")
        visitor.sees("34 pegs left")
        visitor.go("#models?game=six")
        visitor.sees("bestmove train six")
