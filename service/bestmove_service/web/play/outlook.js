// Says after each move whether a puzzle can still be won, and goes back to where it could.

import { fill, find, html } from "../dom.js";

const place = find("#outlook");
let asking;

export function forgetOutlook() {
  asking?.abort();
  fill(place);
}

/** Says whether the puzzle can still be won, if an answer comes. Its button calls `takeBack`. */
export function showOutlook(match, engine, takeBack) {
  forgetOutlook();
  const { game, position, history } = match;
  if (game.players.length || position.outcome === "solved" || !(engine.model || game.active))
    return;
  asking = new AbortController();
  const { signal } = asking;
  const proofAfter = async (moves) =>
    (await match.ask({ ...engine, history: moves }, signal, true)).proven;
  const describe = async () => {
    const proven = position.done ? "loss" : await proofAfter(history);
    if (proven === "win") return "It can still be won.";
    if (!proven) return "The search cannot tell whether it can still be won.";
    const atStart = history.length ? await proofAfter([]) : proven;
    if (atStart === "loss") return "It cannot be won from this start.";
    if (!atStart) return "It cannot be won from here.";
    const button = { type: "button", class: "link", click: takeBack };
    return ["It can no longer be won. ", html("button", button, "Take me back to where it could")];
  };
  describe().then(
    (said) => signal.aborted || fill(place, said),
    () => {},
  );
}

/** The latest position of the match with a proven solution. Any before that has one too. */
export async function lastWinnable(match, engine, signal) {
  let [found, first, end] = [await match.backTo(0, signal), 1, match.history.length];
  while (first < end) {
    const middle = Math.floor((first + end) / 2);
    const earlier = await match.backTo(middle, signal);
    const { proven } = await earlier.ask(engine, signal);
    if (proven === "win") [found, first] = [earlier, middle + 1];
    else end = middle;
  }
  return found;
}
