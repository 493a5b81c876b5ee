// The latest training run, followed until it ends.

import { drawCurves } from "../curves.js";
import { enable, fill, find, onPress, say } from "../dom.js";
import { Errands } from "../errands.js";
import { trialLinks } from "../models/version.js";
import { callWithToken } from "../token.js";

const POLL_MS = 500;
const LIVE = ["running", "stopping", "saving"];
const panel = find("#run");
const errands = new Errands();
const stops = new Errands();
let run;
let timer;

/** Fires `change` with each piece of news. */
export const runs = new EventTarget();

export const isTraining = () => LIVE.includes(run?.state);

/** It may have been started from another tab, or for another game. */
export function findRun() {
  errands.run(async (signal) => {
    const reply = await callWithToken("GET", "training-runs", { signal, quiet: true });
    followRun(reply.runs[0]);
  });
}

export function followRun(latest) {
  clearTimeout(timer);
  const before = run;
  run = latest;
  panel.hidden = !run;
  if (run) render(before);
  if (isTraining()) timer = setTimeout(poll, POLL_MS);
  runs.dispatchEvent(new Event("change"));
}

export function leaveRun() {
  errands.cancel();
  stops.cancel();
  followRun(undefined);
}

function poll() {
  errands.run(async (signal) => {
    followRun(await callWithToken("GET", `training-runs/${run.id}`, { signal, quiet: true }));
  });
}

function render(before) {
  const { game, name, state, round, curve, version, hyperparameters } = run;
  say(find("h2", panel), `${name} · ${game}`);
  Object.assign(find("progress", panel), { max: hyperparameters.rounds, value: round });
  const doing = {
    running: round ? "Training…" : "Starting…",
    stopping: "Stopping…",
    saving: "Sitting the registry's exam…",
  };
  const trained = state === "running" && round === hyperparameters.rounds && "Writing the model…";
  say(find("[role=status]", panel), run.detail ?? (trained || doing[state]));
  find("#stop").hidden = !isTraining();
  enable(find("#stop"), state === "running");
  if (run.id === before?.id && state === before.state && round === before.round) return;
  fill(find("#run-curves"), drawCurves([curve], hyperparameters.rounds));
  fill(find("#run-links"), version && trialLinks(game, version));
}

onPress(find("#stop"), () =>
  stops.run(async (signal) => {
    const stopped = await callWithToken("DELETE", `training-runs/${run.id}`, { signal });
    errands.cancel(); // an older poll may still be on its way
    followRun(stopped);
  }),
);
