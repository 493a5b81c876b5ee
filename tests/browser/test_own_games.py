from playwright.sync_api import expect

from tests.own_games.conftest import SIX_BY_SIX, STONES, bestmove, example, site  # noqa: F401
from tests.processes import serving

RINGS = "all => all.map(c => [c.dataset.name, getComputedStyle(c, '::after').borderStyle])"


def test_the_page_draws_and_plays_games_that_it_has_never_seen(arrive, site, example, tmp_path):  # noqa: F811
    site.use(example)
    site.package("stones", STONES)
    site.board("six.toml", SIX_BY_SIX)
    site.board("mancala.toml", 'openspiel = "mancala"')
    site.board("othello.toml", 'openspiel = "othello"')
    site.board("noughts.toml", 'openspiel = "tic_tac_toe"')
    with serving(tmp_path, BESTMOVE_BOARDS=site.folder) as service:
        visitor = arrive(service.base_url)
        visitor.go("#play?game=connect-four&side=both")
        visitor.move("d1", "d6")  # anywhere in the column
        expect(visitor.cell("d5")).to_have_accessible_name("d5, yellow")
        expect(visitor.cell("d6").locator("circle")).to_have_attribute("fill", "#d6453d")
        visitor.move("c2", "c2", "b3", "b3", "a1")
        visitor.sees("Red wins")
        line = visitor.page.locator("#play .winning")
        assert line.evaluate_all(RINGS) == [[name, "solid"] for name in ("a6", "b6", "c6", "d6")]
        visitor.audit()

        visitor.go("#play?game=stones&side=both")
        for stones in "3331":
            visitor.button(stones, visitor.page.get_by_role("group", name="Other moves")).click()
        visitor.sees("Second wins")

        visitor.go("#play?game=mancala&side=both")
        visitor.press("3")  # its last seed falls in the store
        visitor.sees("First played 1. 3, and moves again.")
        visitor.sees("First to move")
        expect(visitor.page.locator("#play .board pre")).to_contain_text("-4-4-0-5-5-5-")
        visitor.audit()

        visitor.go("#play?game=noughts&side=both")
        visitor.move("b2")
        visitor.sees("First played 1. x(1,1)")
        visitor.page.reload()
        expect(visitor.cell("b2")).to_have_accessible_name("b2, first")

        visitor.go("#play?game=othello&side=both&history=d3,c3,b3,b2,f5,a3,a1,c1")
        visitor.sees("You have no move, and must pass.")
        visitor.press("pass")
        visitor.sees("First passed.")

        visitor.go("#play?game=six")
        visitor.move("d2-b2")
        visitor.sees("34 pegs left")
        visitor.go("#models?game=six")
        visitor.sees("bestmove train six")
