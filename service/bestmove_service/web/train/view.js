// Train: a form that starts a run on the server, and shows the command that does the same.

import { keepAddress } from "../address.js";
import { call } from "../api.js";
import { enable, fill, find, offer, onSubmit, prose } from "../dom.js";
import { LatestRequest } from "../requests.js";
import { snippet } from "../snippet.js";
import { callWithToken, hasToken, offerToken, tokens } from "../token.js";
import { asCommand, makeField } from "./fields.js";
import { findRun, isTraining, leaveRun, runs, showRun } from "./run.js";

const form = find("#training");
const { label, recipe, seed, begin } = form.elements;
const request = new LatestRequest(() => render());
let offered; // {enabled, game, methods}, while the view is open
let fields = [];
let drawnFor; // the game whose fields these are; they keep their values while the view is away

export function open({ game }) {
  keepAddress("train", { game });
  form.hidden = true;
  request.run(
    async (signal) => {
      const { enabled, games } = await call("GET", "training-methods", { signal });
      offered = { enabled, ...games.find((each) => each.game === game) };
      if (drawnFor !== game) {
        drawnFor = game;
        offer(
          recipe,
          offered.methods.map(({ method }) => [method, method]),
        );
        drawFields();
      }
      form.hidden = false;
      offerToken(enabled);
      followToken();
    },
    { vital: true },
  );
}

export function close() {
  offered = undefined;
  request.cancel();
  leaveRun();
}

function drawFields() {
  fields = offered.methods[recipe.selectedIndex].hyperparameters.map(makeField);
  fill(
    find("#hyperparameters"),
    fields.map(({ element }) => element),
  );
  showCommand();
}

function followToken() {
  if (offered?.enabled && hasToken()) findRun();
  else leaveRun();
}

const plan = () => ({
  game: offered.game,
  name: label.value.trim() || undefined,
  method: recipe.value,
  seed: seed.valueAsNumber,
  hyperparameters: Object.fromEntries(fields.flatMap(({ changed }) => changed())),
});

function showCommand() {
  // The command line allows more than the server does.
  const wrong = [...form.elements].find(
    ({ validity }) => !validity.valid && !validity.rangeOverflow,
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
  return isTraining() ? "One run at a time." : "";
}

function render() {
  if (!offered) return;
  begin.hidden = !offered.enabled;
  enable(begin, !obstacle() && !request.busy);
  fill(find("#training-note"), prose(obstacle()));
}

onSubmit(form, () => {
  if (obstacle() || request.busy) return;
  const body = plan();
  request.run(async (signal) => {
    try {
      showRun(await callWithToken("POST", "training-runs", { body, signal }));
    } catch (problem) {
      if (problem.code === "conflict") findRun();
      throw problem;
    }
  });
});
recipe.addEventListener("change", drawFields);
form.addEventListener("input", showCommand);
tokens.addEventListener("change", followToken);
runs.addEventListener("change", render);
