// Train: a form that starts a run on the server, and shows the command that does the same.

import { keepAddress } from "../address.js";
import { call } from "../api.js";
import { enable, fill, find, offer, onSubmit, prose, say } from "../dom.js";
import { LatestRequest, Poll } from "../requests.js";
import { snippet } from "../snippet.js";
import { callWithToken, hasToken, may, offerToken, tokens } from "../token.js";
import { versionName } from "../words.js";
import { asCommand, makeField } from "./fields.js";
import { findRun, isTraining, leaveRun, runs, showRun } from "./run.js";

const POLL_MS = 3000;
const form = find("#training");
const { label, from, recipe, seed, begin } = form.elements;
const request = new LatestRequest(() => render());
const poll = new Poll();
const edits = new Map();
let offered; // {enabled, running, game, methods, continued}, while the view is open
let fields = [];
let drawnFor; // the game whose fields these are; they keep their values while the view is away
let picked; // the method that the user chose, if any

export function open({ game }, address) {
  keepAddress("train", { game, from: address.from });
  form.hidden = true;
  request.run(
    async (signal) => {
      const { games, ...server } = await call("GET", "training-methods", { signal });
      const listing = await listVersions(game, signal);
      signal.throwIfAborted();
      offered = { ...server, ...games.find((each) => each.game === game) };
      if (drawnFor !== game) {
        [drawnFor, picked] = [game, undefined];
        edits.clear();
      }
      offerParents(listing, address.from);
      drawMethods();
      form.hidden = false;
      offerToken(server.enabled);
      followToken();
      if (server.enabled) watchForRuns();
    },
    { vital: true },
  );
}

export function close() {
  offered = undefined;
  request.cancel();
  poll.stop();
  leaveRun();
  find("#running").hidden = true;
}

/** The game's versions, or undefined on failure: the form works while the registry is down. */
const listVersions = (game, signal) =>
  call("GET", `models/${game}`, { signal, quiet: true }).catch(() => {});

function offerParents({ aliases = {}, versions = [] } = {}, chosen = "") {
  const choices = new Map([["", "Nothing: a new network"]]);
  if (aliases.active) choices.set("active", `The active version (v${aliases.active})`);
  for (const record of versions) choices.set(`${record.version}`, versionName(record));
  if (!choices.has(chosen)) choices.set(chosen, chosen); // whether it exists is for the server to say
  offer(from, [...choices], chosen);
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

const mayTrain = () => may(offered.game, "publish");

function followToken() {
  if (offered?.enabled && mayTrain()) findRun();
  else leaveRun();
}

/** Polls whether a run is in progress, which needs no token. Following it needs one. */
function watchForRuns() {
  const ask = (signal) => call("GET", "training-methods", { signal, quiet: true });
  const heard = ({ running }) => {
    if (running && !offered.running && !isTraining()) followToken();
    offered.running = running;
    render();
  };
  poll.start(POLL_MS, ask, heard, () => {});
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
  if (!hasToken()) return "Give a token with the scope publish first.";
  if (!mayTrain()) return `This token may not train ${offered.game}. That takes the scope publish.`;
  return isTraining() || offered.running ? "One run at a time." : "";
}

function render() {
  if (!offered) return;
  begin.hidden = !offered.enabled;
  enable(begin, !obstacle() && !request.busy);
  fill(find("#training-note"), prose(obstacle()));
  const how = mayTrain() ? "" : " Give a token with the scope publish to follow it.";
  say(find("#running"), `A training run is going on.${how}`);
  find("#running").hidden = !offered.running || isTraining();
}

onSubmit(form, () => {
  if (obstacle() || request.busy) return;
  const body = plan();
  request.run(async (signal) => {
    try {
      showRun(await callWithToken("POST", "training-runs", { body, signal }));
    } catch (problem) {
      if (problem.code === "conflict" || problem.passing) findRun(); // a run may have begun
      throw problem;
    }
  });
});
from.addEventListener("change", () => {
  keepAddress("train", { game: offered.game, from: from.value });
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
tokens.addEventListener("change", followToken);
runs.addEventListener("change", async ({ detail: ended }) => {
  if (offered && ended) offered.running = false;
  render();
  const listing = offered && ended && (await listVersions(offered.game));
  if (listing && offered?.game === listing.versions[0]?.game) offerParents(listing, from.value);
});
