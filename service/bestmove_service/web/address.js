// The address holds the view and its position, under the API's own names:
// #/play?game=solitaire&state=…&history=d2-d4,f3-d3

import { find } from "./dom.js";

const latest = new Map(); // each view's fields, so that a visit to another loses no game

export function readAddress() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { view, fields: Object.fromEntries(new URLSearchParams(query)) };
}

export function addressOf(view, fields) {
  const given = Object.entries(fields).filter(([, value]) => value && String(value));
  return `#/${view}?${new URLSearchParams(given)}`.replaceAll("%2C", ",");
}

/** Records where a view has got to, in the address bar and in the masthead. */
export function keepAddress(view, fields) {
  const address = addressOf(view, fields);
  if (address !== location.hash) history.replaceState(null, "", address);
  latest.set(`${view} ${fields.game}`, fields);
  find("#game").value = fields.game;
  for (const link of document.querySelectorAll("nav a")) {
    link.href = latestAddress(link.dataset.view, fields.game);
    link.ariaCurrent = link.dataset.view === view ? "page" : null;
  }
}

/** Leaves the present address for the browser's Back, before a view goes on to another game. */
export const leaveAddress = () => history.pushState(null, "", location.hash);

export const latestAddress = (view, game) =>
  addressOf(view, latest.get(`${view} ${game}`) ?? { game });
