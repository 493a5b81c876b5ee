// Opens the view that the address names.

import { latestAddress, readAddress } from "./address.js";
import { call } from "./api.js";
import { find, offer } from "./dom.js";
import { Errands } from "./errands.js";
import { showExchanges } from "./frontends.js";
import * as models from "./models/view.js";
import * as play from "./play/view.js";
import * as watch from "./play/watch.js";
import { offerToken } from "./token.js";
import * as train from "./train/view.js";
import { brief, capital } from "./words.js";

// Each has `open(game, fields)` and `close()`, and `needsToken` if it has a use for one.
const VIEWS = { play, watch, models, train };
const errands = new Errands();
let shown;

function route(games) {
  const { view, fields } = readAddress();
  const game = games.find((each) => each.game === (fields.game ?? games[0].game));
  errands.cancel();
  VIEWS[shown]?.close();
  shown = Object.hasOwn(VIEWS, view) ? view : "play";
  for (const name of Object.keys(VIEWS)) find(`#${name}`).hidden = name !== shown;
  offerToken(VIEWS[shown].needsToken);
  document.title = `${capital(shown)} · ${(game ?? games[0]).title} · bestmove`;
  VIEWS[shown].open(game ?? games[0], game ? fields : {});
  if (!game) errands.tell(`This server has no game “${brief(fields.game)}”.`);
}

showExchanges();
errands.run(async (signal) => {
  const { games } = await call("GET", "games", { signal });
  const choice = find("#game");
  offer(
    choice,
    games.map(({ game, title }) => [game, title]),
  );
  choice.addEventListener("change", () => {
    location.hash = latestAddress(shown, choice.value);
  });
  addEventListener("hashchange", () => route(games));
  setTimeout(() => route(games)); // once this errand is over
});
