// Models: all games, one game's versions, or one version. It keeps up with the registry by polling.

import { addressOf, keepAddress } from "../address.js";
import { find, html, onPress, redraw } from "../dom.js";
import { LatestRequest, Poll } from "../requests.js";
import { callWithToken, may, offerToken, tokens, whyNot } from "../token.js";
import { listAll, recordOf } from "./listing.js";
import { drawHistory, drawWorkers } from "./operations.js";
import { drawOverview, fetchOverview } from "./overview.js";
import { drawRollout } from "./rollout.js";
import { forgetSwitch, switches } from "./switching.js";
import { drawLive, drawVersion } from "./version.js";
import { drawTrends, drawVersions, NEWEST_FIRST } from "./versions.js";

const [ROWS, EVENTS, MOST_EVENTS] = [15, 10, 1000];
const POLL_MS = 2000;
const section = find("#models");
const filter = find("#filter");
const request = new LatestRequest();
const poll = new Poll();
let place; // {game, version, sort, rows, events}, while the view is open; the overview has no game
let news; // the latest: {games}, or {listing} and with a token {status, events}

export function open({ game, title }, fields) {
  const version = fields.game && fields.version?.replace(/^v/i, "");
  const sort = fields.sort ?? NEWEST_FIRST;
  place = { chosen: game, game: fields.game && game, version, sort, rows: ROWS, events: EVENTS };
  [news, filter.value] = [undefined, fields.filter ?? ""];
  const link = (text, to) => [html("a", { href: addressOf("models", to) }, text), " / "];
  redraw(find("h2", section), [place.game, version], () => [
    place.game ? link("All games", {}) : "All games",
    place.game && (version ? [link(title, { game }), `Version ${version}`] : title),
  ]);
  offerToken(find("#models-token"));
  scrollTo(0, 0);
  render();
  refresh();
}

export function close() {
  place = undefined;
  request.cancel();
  poll.stop();
  forgetSwitch();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

async function fetchNews(signal, quiet = true) {
  const { game, version, events: limit } = place;
  if (!game) return { games: await fetchOverview({ signal, quiet }) };
  const guarded = (path) =>
    may(game) && !version ? callWithToken("GET", path, { signal, quiet: true }) : undefined;
  const [listing, status, history] = await Promise.all([
    listAll(game, { signal, quiet }),
    guarded("status"),
    guarded(`models/${game}/history?limit=${limit}`),
  ]);
  return { listing, status, events: history?.events };
}

function refresh(quiet = false) {
  poll.stop();
  // If a poll fails, the page stays as it is; a switch would show why.
  const keepUp = () => poll.start(POLL_MS, fetchNews, hear, () => {}, { atOnce: false });
  request.run(
    async (signal) => {
      try {
        news = await fetchNews(signal, quiet);
        render();
      } finally {
        if (!signal.aborted) keepUp();
      }
    },
    { vital: !news },
  );
}

function hear(latest) {
  const serving = ({ listing } = {}) => JSON.stringify([listing?.aliases, listing?.rollout]);
  if (serving(latest) !== serving(news)) forgetSwitch(); // what it said no longer holds
  if (!news) request.cancel(); // which removes the notice of a first try that failed
  news = latest;
  render();
}

function render() {
  const { game, chosen, version, sort, rows } = place;
  const { games, listing, status, events } = news ?? {};
  const asked = { sort: sort !== NEWEST_FIRST && sort, filter: filter.value };
  keepAddress("models", { game, version, ...asked }, chosen);
  const rights = ["promote", "operate"].map((scope) => whyNot(game, scope, ""));
  const focused = section.querySelector(":focus");
  const whole = !version && listing; // on a game's page
  const { versions, ...serving } = listing ?? {};
  const progress = status?.rollouts[game];
  const workers = status?.workers.map(({ seen_at, ...worker }) => worker);

  /** Shows a part if there is `data` for it, and draws it again if that or the token has changed. */
  const show = (part, data, draw) => {
    find(part).hidden = !data;
    redraw(find(part), data && [data, rights], () => data && draw());
  };
  show("#overview", games, () => drawOverview(games));
  show("#version", version && listing && [version, listing], () => drawNamed(version, listing));
  show("#live", whole && [serving, recordOf(listing, serving.aliases.active)], () =>
    drawLive(game, listing),
  );
  show("#rollout", whole && serving.rollout && [serving, progress], () =>
    drawRollout(game, listing, progress),
  );
  find("#listed").hidden = !(whole && versions.length);
  show("#versions", whole && [listing, asked, rows], () =>
    drawVersions(listing, { sort, filter: filter.value, rows }, { sortBy, showAll }),
  );
  show("#trends", whole && versions.length > 1 && listing, () => drawTrends(listing));
  show("#workers", workers && [workers, serving], () =>
    drawWorkers(workers, game, serving.rollout),
  );
  find("#operations").hidden = !events;
  show("#history", events, () => drawHistory(events));
  find("#older-events").hidden =
    !events || events.length < place.events || place.events >= MOST_EVENTS;
  if (focused) regainFocus();
}

/** The page of the version that an address names, by its number or an alias. */
function drawNamed(name, listing) {
  const number = Object.hasOwn(listing.aliases, name) ? listing.aliases[name] : Number(name);
  const record = recordOf(listing, number);
  if (record) return drawVersion(record, listing);
  return html("p", {}, `There is no version ${name}. It may have been pruned.`);
}

function sortBy(sort) {
  place.sort = sort;
  render();
}

function showAll() {
  place.rows = Number.MAX_SAFE_INTEGER;
  render();
}

/** Moves the focus to the heading if a redraw has removed the focused button. */
function regainFocus() {
  if (!find("main :focus")?.checkVisibility()) find("h2", section).focus({ preventScroll: true });
}

find("#switch").addEventListener("close", regainFocus);
filter.addEventListener("input", render);
onPress(find("#older-events"), () => {
  place.events = Math.min(4 * place.events, MOST_EVENTS);
  refresh(true);
});
// The switch stays the last request that is shown, since it is the one worth copying.
switches.addEventListener("change", () => place && refresh(true));
tokens.addEventListener("change", () => place && refresh());
