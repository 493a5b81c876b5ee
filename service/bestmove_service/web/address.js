// The address holds the view and its position, under the API's own names:
// #/play?game=solitaire&state=…&history=d2-d4,f3-d3

import { find } from "./dom.js";

// Each view's latest address for each game, so that changing views loses no game. After a reload,
// they come from the browser's history.
const latest = { ...history.state?.latest };

export function readAddress() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { view, fields: Object.fromEntries(new URLSearchParams(query)) };
}

export function addressOf(view, fields) {
  const given = Object.entries(fields).filter(([, value]) => value && String(value));
  // A list is parted by commas, unless one of its items has one.
  const written = (value) =>
    Array.isArray(value) && value.join("").includes(",") ? JSON.stringify(value) : value;
  const query = new URLSearchParams(given.map(([name, value]) => [name, written(value)]));
  return `#/${view}${query.size ? "?" : ""}${query}`.replaceAll("%2C", ",");
}

/** Records where a view has got to, in the address bar, and the chosen `game` in the masthead. */
export function keepAddress(view, fields, game = fields.game) {
  const address = addressOf(view, fields);
  if (view !== "models") latest[`${view} ${game}`] = address; // there is no game to lose there
  const state = { ...history.state, latest, game };
  if (address !== location.hash || JSON.stringify(state) !== JSON.stringify(history.state)) {
    history.replaceState(state, "", address);
  }
  find("#game").value = game;
  for (const link of document.querySelectorAll("header nav a")) {
    const { view: linked } = link.dataset;
    link.href = linked === "models" ? addressOf(linked, {}) : latestAddress(linked, game);
    link.ariaCurrent = linked === view ? "page" : null;
  }
}

/** Adds a history entry, so that Back returns to this game after a view starts another. */
export function leaveAddress() {
  const how = history.state?.aside ? "replaceState" : "pushState"; // `stepAside` has added one
  history[how]({ latest }, "", location.hash);
}

/** Adds a history entry before a set-up or a review, which the user will come back from. */
export const stepAside = () => history.pushState({ latest, aside: true }, "", location.hash);

/** Drops the step that `stepAside` added. The view must have its earlier address again. */
export const stepBack = () => history.state?.aside && history.back();

export const latestAddress = (view, game) => latest[`${view} ${game}`] ?? addressOf(view, { game });
