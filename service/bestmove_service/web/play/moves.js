// The numbered list of a match's moves, and the keys that step through it.

import { find, html, redraw } from "../dom.js";
import { FAULTS } from "./graph.js";
import { scoreOf, turnsOf } from "./record.js";

/**
 * Fills a list, with the move at ply `current` marked and in view. With `pick(ply)` a move can be
 * pressed, and with `judged`, a review's moves, it bears the sign of its fault.
 */
export function listMoves(list, match, { current = match.played.length - 1, pick, judged } = {}) {
  const focused = list.contains(document.activeElement);
  const move = (ply) => {
    const { sign, tone } = FAULTS[judged?.[ply].judgement] ?? {};
    const { name } = match.played[ply];
    const mark = sign && html("b", { class: `tone-${tone}` }, sign);
    if (!pick) return html("span", { "data-ply": ply }, name);
    const label = sign && `${name}, ${judged[ply].judgement}`;
    const attributes = {
      type: "button",
      "data-ply": ply,
      "aria-label": label,
      click: () => pick(ply),
    };
    return html("button", attributes, name, mark);
  };
  const turn = ({ number, sides }) =>
    html(
      "li",
      {},
      html("span", { class: "quiet" }, `${number}.`),
      sides.map((plies) =>
        html("span", {}, plies.length || sides[0] !== plies ? plies.map(move) : "…"),
      ),
    );
  const score = match.outcome && match.game.players.length > 0 && scoreOf(match);
  list.classList.toggle("paired", match.game.players.length > 0);
  redraw(list, [match.address, judged?.map(({ judgement }) => judgement)], () => [
    turnsOf(match).map(turn),
    score && html("li", { class: "score" }, score),
  ]);
  const marked = find(`[data-ply="${Math.max(current, 0)}"]`, list);
  for (const each of list.querySelectorAll("[data-ply]")) {
    each.ariaCurrent = each === marked && current >= 0 ? "step" : null;
    if (pick) each.tabIndex = each === marked ? 0 : -1;
  }
  if (focused) marked?.focus({ preventScroll: true });
  if (marked) scrollWithin(list.parentElement, marked);
}

/** Scrolls only the box, so that the page stays where it is. */
function scrollWithin(box, element) {
  const [outer, inner] = [box, element].map((each) => each.getBoundingClientRect());
  if (inner.top >= outer.top && inner.bottom + inner.height <= outer.bottom) return;
  box.scrollTop += inner.top - outer.top - outer.height / 2;
}

/** Calls `step(plies)` for the left and right arrows, Home and End, unless a control needs them. */
export function onStepKeys(section, step) {
  const steps = { ArrowLeft: -1, ArrowRight: 1 };
  const inList = { ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity };
  addEventListener("keydown", (event) => {
    const { target, key, altKey, metaKey, ctrlKey, shiftKey, defaultPrevented } = event;
    const plies = steps[key] ?? (target.closest(".moves") && inList[key]);
    const taken = defaultPrevented || altKey || metaKey || ctrlKey || shiftKey;
    if (!plies || taken || section.hidden || target.closest("input, select, textarea, pre")) return;
    event.preventDefault();
    step(plies);
  });
}
