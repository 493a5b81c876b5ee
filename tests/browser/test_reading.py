"""What is shown can be read: at any size of text, and whole."""

import json

from playwright.sync_api import expect

from tests.browser.test_taps import PHONE
from tests.onnx_models import perfect
from tests.positions import TIC_TAC_TOE

BROKEN_WORDS = r"""() => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), broken = [];
  while (walker.nextNode()) {
    const node = walker.currentNode, range = new Range();
    if (node.parentElement.closest("pre, svg, select")) continue;
    for (const { 0: word, index } of node.data.matchAll(/[\p{L}\d.,%]{2,15}/gu)) {
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) broken.push(word);
    }
  }
  return [broken, document.documentElement.scrollWidth <= innerWidth];
}"""


def test_with_large_text_on_a_phone_no_word_is_broken(operator, registry, ungraded):
    def check(text):
        operator.sees(text)
        assert operator.page.evaluate(BROKEN_WORDS) == [[], True]

    registry.push(TIC_TAC_TOE, perfect(2), {"name": "the second", "method": "supervised"})
    registry.roll_out(TIC_TAC_TOE, 2, 12.5)
    operator.page.set_viewport_size(PHONE)
    operator.page.context.new_cdp_session(operator.page).send(
        "Page.setFontSizes", {"fontSizes": {"standard": 32, "fixed": 26}}
    )
    operator.go("#/models?game=tic-tac-toe")
    operator.give_token(operator.token)
    expect(operator.page.locator("#workers td").first).to_be_visible()
    check("v2 to 12.5% of the players")
    operator.open_version(2)
    operator.press("Compare")
    check("Side by side")
    operator.press("Close")
    operator.visit("Train")
    check("Learning rate")
    operator.go("#/play?game=tic-tac-toe&history=a1,b1")
    operator.press("Hint")
    check("can still be won")
    operator.button("Review the moves").press("Enter")
    check("was a blunder")


def test_a_long_reply_says_what_it_leaves_out_and_is_copied_whole(arrive, live):
    player = arrive(live.base_url, permissions=["clipboard-read", "clipboard-write"])
    reply = live.get("/models/solitaire").json()
    reply["versions"] *= 20
    player.page.route("**/models/solitaire?limit=200", lambda route: route.fulfill(json=reply))
    player.go("#/models?game=solitaire")
    player.sees("GET /models/solitaire → 200")
    player.page.get_by_text("For frontends").click()
    assert player.snippet("Reply").count("items left out here; Copy takes the whole reply") == 1
    player.press("Copy Reply")
    expect(player.button("Copy Reply")).to_have_text("Copied")
    assert json.loads(player.page.evaluate("navigator.clipboard.readText()")) == reply
    expect(player.button("Copy Reply")).to_have_text("Copy")
