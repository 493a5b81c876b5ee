// Train: a form that starts a run on the server, and shows the command that does the same.

import { addressOf, keepAddress } from "../address.js";
import { call } from "../api.js";
import { knownGame } from "../catalogue.js";
import { enable, fill, find, html, offer, onSubmit, prose, redraw } from "../dom.js";
import { listAll } from "../models/listing.js";
import { LatestRequest, Poll } from "../requests.js";
import { snippet } from "../snippet.js";
import { callWithToken, may, offerToken, tokens, whyNot } from "../token.js";
import { versionName } from "../words.js";
import { asCommand, makeField } from "./fields.js";
import { focusRun, isLive, showRuns, stops } from "./run.js";

const POLL_MS = 1000;
const form = find("#training");
const { label, from, recipe, seed, begin } = form.elements;
const request = new LatestRequest(() => render());
const poll = new Poll();
const edits = new Map();
let offered; // {enabled, game, methods, continued}, while the view is open
let news = { runs: [] }; // {running, runs, listing}
let chosenRun; // the id of the run to show, if it is not the game's latest
let fields = [];
let drawnFor; // the game whose fields these are; they keep their values while the view is away
let picked; // the method that the user chose, if any

export function open({ game }, address) {
  chosenRun = Number(address.run) || undefined;
  keepAddress("train", { game, from: address.from, run: chosenRun });
  form.hidden = true;
  request.run(
    async (signal) => {
      const { games, enabled, running } = await call("GET", "training-methods", { signal });
      const listing = await listVersions(game, signal);
      signal.throwIfAborted();
      offered = { enabled, ...games.find((each) => each.game === game) };
      news = { running, runs: [], listing };
      if (drawnFor !== game) {
        [drawnFor, picked] = [game, undefined];
        edits.clear();
      }
      offerParents(listing, address.from);
      drawMethods();
      form.hidden = false;
      offerToken(enabled && find("#train-token"));
      follow();
    },
    { vital: true },
  );
}

export function close() {
  offered = undefined;
  request.cancel();
  poll.stop();
  showRuns([]);
  find("#running").hidden = true;
}

/** The game's versions, or undefined on failure: the form works while the registry is down. */
const listVersions = (game, signal) => listAll(game, { signal }).catch(() => {});

/** Polls the runs and the versions. Without a token, it can tell only whether a run is going on. */
function follow() {
  if (!offered) return;
  const { game, enabled } = offered;
  const ask = async (signal) => {
    const options = { signal, quiet: true };
    const allowed = enabled && may(game, "publish");
    const { runs = [] } = allowed ? await callWithToken("GET", "training-runs", options) : {};
    const running =
      runs.some(isLive) || (enabled && (await call("GET", "training-methods", options)).running);
    const listing = await listVersions(game, signal); // last, so that it has what a run has saved
    signal.throwIfAborted();
    return { running, runs, listing };
  };
  const heard = (latest) => {
    news = latest;
    if (latest.listing) offerParents(latest.listing, from.value);
    render();
  };
  poll.start(POLL_MS, ask, heard, () => {});
}

function chooseRun(id) {
  chosenRun = id;
  keepAddress("train", { game: offered.game, from: from.value, run: id });
  render();
  focusRun();
}

function offerParents({ aliases = {}, versions = [] } = {}, chosen = "") {
  const choices = new Map([["", "Nothing: a new network"]]);
  if (aliases.active) choices.set("active", `The active version (v${aliases.active})`);
  for (const record of versions) choices.set(`${record.version}`, versionName(record));
  if (!choices.has(chosen)) choices.set(chosen, chosen); // whether it exists is for the server to say
  const text = JSON.stringify([...choices]);
  if (text !== from.dataset.offered) offer(from, [...choices]); // or an open list would close
  [from.dataset.offered, from.value] = [text, chosen];
}

/** The methods on offer. A run that starts from a model has its own defaults, and no shape. */
const methods = () => (from.value ? offered.continued : offered.methods);

function drawMethods() {
  const names = methods().map(({ method }) => [method, method]);
  offer(recipe, names, picked);
  drawFields();
}

function drawFields() {
  fields = methods()[recipe.selectedIndex].hyperparameters.map((each) => makeField(each, edits));
  fill(
    find("#hyperparameters"),
    fields.map(({ element }) => element),
  );
  showCommand();
}

const plan = () => ({
  game: offered.game,
  name: label.value.trim() || undefined,
  from: from.value || undefined,
  method: recipe.value,
  seed: seed.valueAsNumber,
  hyperparameters: Object.fromEntries(fields.flatMap(({ changed }) => changed())),
});

function showCommand() {
  // The command line allows more than the server does.
  const wrong = [...form.elements].find(
    ({ validity, dataset }) => !(validity.valid || validity.rangeOverflow || "excess" in dataset),
  );
  const fault =
    wrong && `${wrong.labels[0].textContent.trim()}: ${wrong.title || wrong.validationMessage}`;
  fill(find("#command"), fault || snippet("The command", asCommand(plan())));
}

/** Why no run can be started now, if none can. */
function obstacle() {
  if (!offered.enabled) {
    return "Training is off here; `bestmove serve --training` turns it on. Or run this beside it:";
  }
  return whyNot(offered.game, "publish", "train") || (news.running ? "One run at a time." : "");
}

function render() {
  if (!offered) return;
  const { game } = offered;
  begin.hidden = !offered.enabled;
  enable(begin, !obstacle() && !request.busy);
  redraw(find("#training-note"), obstacle(), () => prose(obstacle()));
  const own = news.runs.filter((run) => run.game === game);
  showRuns(own, own.find(({ id }) => id === chosenRun) ?? own[0], news.listing, chooseRun);
  const elsewhere = news.runs.find(isLive)?.game;
  const how = elsewhere ? "" : whyNot(game, "publish", "follow it");
  find("#running").hidden = !news.running || elsewhere === game;
  redraw(find("#running"), [elsewhere, how], () => [
    "A training run is going on",
    elsewhere && [
      ", for ",
      html(
        "a",
        { href: addressOf("train", { game: elsewhere }) },
        knownGame(elsewhere)?.title ?? elsewhere,
      ),
    ],
    `. ${how}`,
  ]);
}

onSubmit(form, () => {
  if (obstacle() || request.busy) return;
  const body = plan();
  request.run(async (signal) => {
    const run = await callWithToken("POST", "training-runs", { body, signal });
    news = { ...news, running: true, runs: [run, ...news.runs.filter(({ id }) => id !== run.id)] };
    chooseRun(undefined);
    follow();
  });
});
from.addEventListener("change", () => {
  keepAddress("train", { game: offered.game, from: from.value, run: chosenRun });
  drawMethods();
});
recipe.addEventListener("change", () => {
  picked = recipe.value;
  drawFields();
});
form.addEventListener("input", () => {
  if (!request.busy) request.cancel(); // which also removes any notice about the form
  showCommand();
});
tokens.addEventListener("change", () => {
  news = { ...news, runs: [] };
  render();
  follow();
});
stops.addEventListener("change", follow);
