// Opens the view that the address names.

import { latestAddress, readAddress } from "./address.js";
import { findGame, games, loadGames } from "./catalogue.js";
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
let shown;

async function route(signal) {
  if (!games.length) {
    await loadGames(signal);
    offer(
      choice,
      games.map(({ game, title }) => [game, title]),
    );
  }
  const { view, fields } = readAddress();
  try {
    open(view, await findGame(fields.game || history.state?.game || choice.value, signal), fields);
  } catch (problem) {
    if (problem.code === "unknown_game") open(view, games[0], {});
    throw problem;
  }
}

function open(view, game, fields) {
  VIEWS[shown]?.close();
  offerToken(undefined);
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
