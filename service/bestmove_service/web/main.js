// Opens the view that the address names.

import { latestAddress, readAddress } from "./address.js";
import { call } from "./api.js";
import { find, offer } from "./dom.js";
import { showExchanges } from "./frontends.js";
import * as models from "./models/view.js";
import * as play from "./play/view.js";
import * as watch from "./play/watch.js";
import { LatestRequest } from "./requests.js";
import { ignoreStrayTaps } from "./taps.js";
import { offerToken } from "./token.js";
import * as train from "./train/view.js";
import { capital } from "./words.js";

const VIEWS = { play, watch, models, train }; // each has `open(game, fields)` and `close()`
const request = new LatestRequest();
const choice = find("#game");
let games;
let shown;

async function route(signal) {
  games ??= await loadGames(signal);
  const { view, fields } = readAddress();
  try {
    open(view, await findGame(fields.game || games[0].game, signal), fields);
  } catch (problem) {
    if (problem.code === "unknown_game") open(view, games[0], {});
    throw problem;
  }
}

async function loadGames(signal) {
  const reply = await call("GET", "games", { signal });
  offer(
    choice,
    reply.games.map(({ game, title }) => [game, title]),
  );
  return reply.games;
}

/** Finds a game by its id, asking the server about other spellings. */
async function findGame(id, signal) {
  const known = (wanted) => games.find(({ game }) => game === wanted);
  if (known(id)) return known(id);
  return known((await call("POST", "valid-actions", { body: { game: id }, signal })).game);
}

function open(view, game, fields) {
  VIEWS[shown]?.close();
  offerToken(false);
  shown = Object.hasOwn(VIEWS, view) ? view : "play";
  for (const name of Object.keys(VIEWS)) find(`#${name}`).hidden = name !== shown;
  document.title = `${capital(shown)} · ${game.title} · bestmove`;
  VIEWS[shown].open(game, fields);
}

const follow = () => request.run(route, { vital: true });

choice.addEventListener("change", () => {
  location.hash = latestAddress(shown, choice.value);
});
find("nav").addEventListener("click", ({ target }) => target.href === location.href && follow());
addEventListener("hashchange", follow);
showExchanges();
ignoreStrayTaps();
follow();
