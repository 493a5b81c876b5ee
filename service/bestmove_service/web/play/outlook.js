// Says after each move whether a puzzle can still be won, and goes back to where it could.

import { Problem } from "../api.js";
import { fill, find, html } from "../dom.js";

const SAYINGS = { win: "It can still be won.", loss: "It can no longer be won." };
const HOPELESS = "It cannot be won from this start.";
const BACK = "Take me back to where it could";
const place = find("#outlook");
let asking;

export function forgetOutlook() {
  asking?.abort();
  fill(place);
}

/** `takeBack` is what the button does. Play goes on without an answer, if none comes. */
export async function showOutlook(match, model, takeBack) {
  forgetOutlook();
  const { game, position, history } = match;
  if (game.players.length || position.outcome === "solved" || !(model || game.active)) return;
  asking = new AbortController();
  const { signal } = asking;
  const answer = position.done || (await match.ask({ model }, signal, true).catch(() => {}));
  if (!answer || signal.aborted) return;
  const proven = position.done ? "loss" : answer.proven;
  const back = () => html("button", { type: "button", class: "link", click: takeBack }, BACK);
  const saying = SAYINGS[proven] ?? "The search cannot tell whether it can still be won.";
  const lost = proven === "loss";
  fill(
    place,
    lost && !history.length ? HOPELESS : saying,
    " ",
    lost && history.length > 0 && back(),
  );
}

/** The latest position of the match with a proven solution. Any before that has one too. */
export async function lastWinnable(match, model, signal) {
  let [found, first, end] = [undefined, 0, match.history.length];
  while (first < end) {
    const middle = Math.floor((first + end) / 2);
    const earlier = await match.backTo(middle, signal);
    const { proven } = await earlier.ask({ model }, signal);
    if (proven === "win") [found, first] = [earlier, middle + 1];
    else end = middle;
  }
  const detail = "The search finds no solution even from the start. Try another goal or position.";
  if (!found) throw new Problem({ status: 422, code: "no_solution", detail });
  return found;
}
