// Models: a game's versions, and with a token, the means to switch between them.

import { keepAddress } from "../address.js";
import { call } from "../api.js";
import { fill, find, html, onPress, say } from "../dom.js";
import { LatestRequest, Poll } from "../requests.js";
import { callWithToken, may, offerToken, tokens } from "../token.js";
import { compare } from "./comparison.js";
import { mayForce, refusals } from "./gate.js";
import { hideOperations, showOperations } from "./operations.js";
import { describeScores } from "./scores.js";
import { activate, forgetSwitch, rollBack, rollOut, stopRollout, switches } from "./switching.js";
import { versionCard } from "./version.js";

const PAGE = 20;
const POLL_MS = 3000;
const NOTHING = { aliases: {}, versions: [] };
const request = new LatestRequest();
const poll = new Poll();
let game; // its id, while the view is open
let listing = NOTHING; // as the service gives it, with every page so far in `versions`
let live = []; // the records of the active version and of a rollout's, however old they are

export function open(shown) {
  [game, listing, live] = [shown.game, NOTHING, []];
  keepAddress("models", { game });
  offerToken(true);
  find("#older-versions").hidden = true;
  render();
  refresh();
  watchForNews();
}

export function close() {
  game = undefined;
  request.cancel();
  poll.stop();
  hideOperations();
  forgetSwitch();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

function refresh(quiet = false) {
  load([], quiet);
  if (may(game)) showOperations(game);
  else hideOperations();
}

/** Polls the listing, and refreshes the view when someone else has pushed or switched. */
function watchForNews() {
  const ask = (signal) => call("GET", `models/${game}?limit=1`, { signal, quiet: true });
  const gist = ({ aliases, rollout, rollback_to, versions }) =>
    JSON.stringify([aliases, rollout, rollback_to, versions[0]?.version]);
  const heard = (page) => {
    if (request.busy || gist(page) === gist(listing)) return;
    forgetSwitch();
    refresh(true);
  };
  poll.start(POLL_MS, ask, heard, () => {}); // on failure the list stays; a switch shows why
}

/** Adds a page of versions to those that are `known`. */
function load(known, quiet) {
  const before = known.length ? `&before=${known.at(-1).version}` : "";
  const get = (path, options) => (may(game) ? callWithToken : call)("GET", path, options);
  request.run(
    async (signal) => {
      const page = await get(`models/${game}?limit=${PAGE}${before}`, { signal, quiet });
      const record = (number) =>
        page.versions.find(({ version }) => version === number) ??
        get(`models/${game}/${number}`, { signal, quiet: true });
      live = await Promise.all(
        [page.aliases.active, page.rollout?.version].filter(Boolean).map(record),
      );
      listing = { ...page, versions: [...known, ...page.versions] };
      find("#older-versions").hidden = page.versions.length < PAGE;
      render();
    },
    { vital: listing === NOTHING },
  );
}

function render() {
  const focused = document.activeElement.closest("#live, #versions, #rollout, #roll-back");
  const others = listing.versions.filter(
    ({ version }) => !live.some((it) => it.version === version),
  );
  const all = [...live, ...others];
  const card = (record) => versionCard(record, listing, actsFor(record, all));
  fill(find("#live"), live.map(card));
  fill(find("#versions"), others.map(card));
  const unseen = !may(game) && html("p", { class: "quiet" }, "A token shows notes and tags too.");
  fill(find("#scores"), all.length > 0 && [describeScores(all, live[0]), unseen]).hidden =
    !all.length;
  renderHeading();
  if (focused) regainFocus();
}

/** A button is offered only if the token may use it, and the gate and the rollout allow it. */
function actsFor(record, all) {
  const { aliases, rollout } = listing;
  const rival = all.find((other) => other !== record);
  const admitted = !refusals(record.gate).length || mayForce(game, record.gate.reasons);
  const next = rollout ? record.version === rollout.version : record.version !== aliases.active;
  const servable = may(game, "promote") && admitted && next;
  const startable = servable && Boolean(aliases.active) && !rollout;
  return {
    compare: rival && (() => compare(all, record, rival)),
    activate: servable && (() => activate(record, listing)),
    rollOut: startable && (() => rollOut(record, listing)),
  };
}

function renderHeading() {
  const { aliases, rollout, rollback_to: target } = listing;
  const undoable = Boolean(target) && may(game, "operate");
  const undone = rollout ? "ends the rollout" : `goes to version ${target}`;
  const back = undoable ? ` A rollback ${undone}.` : "";
  const none = `No version is active. Make one with: bestmove train ${game} --push`;
  const standing = aliases.active ? `Version ${aliases.active} is active.${back}` : none;
  say(find("#switched"), listing === NOTHING ? "" : standing);
  find("#roll-back").hidden = !undoable;
  find("#rollout").hidden = !rollout;
  find("#rollout .buttons").hidden = !may(game, "promote");
  if (rollout) {
    say(
      find("#rollout p"),
      `Version ${rollout.version} serves ${rollout.percent}% of the players.`,
    );
  }
}

/** Moves the focus to the heading if a redraw has removed the focused button. */
function regainFocus() {
  if (!find("main :focus")?.checkVisibility()) find("#models h2").focus({ preventScroll: true });
}

find("#switch").addEventListener("close", regainFocus);
onPress(find("#older-versions"), () => load(listing.versions));
onPress(find("#roll-back"), () => rollBack(game, listing));
onPress(find("#rollout [name=change]"), () => rollOut(live[1], listing));
onPress(find("#rollout [name=stop]"), () => stopRollout(game, listing));
// The switch stays the last request that is shown, since it is the one worth copying.
switches.addEventListener("change", () => game && refresh(true));
tokens.addEventListener("change", () => game && refresh());
