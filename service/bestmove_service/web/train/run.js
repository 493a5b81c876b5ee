// The latest training run, followed until it ends.

import { drawCurves } from "../curves.js";
import { enable, fill, find, onPress, say } from "../dom.js";
import { trialLinks } from "../models/version.js";
import { LatestRequest, Poll } from "../requests.js";
import { callWithToken } from "../token.js";

const POLL_MS = 500;
const LIVE = ["running", "stopping", "saving"];
const panel = find("#run");
const [heading, status, stop] = ["h2", "[role=status]", "#stop"].map((each) => find(each, panel));
const request = new LatestRequest();
const poll = new Poll();
let run;

/** Fires `change` with each piece of news. */
export const runs = new EventTarget();

export const isTraining = () => LIVE.includes(run?.state);

/** It may have been started from another tab, or for another game. */
export function findRun() {
  request.run(async (signal) => {
    const reply = await callWithToken("GET", "training-runs", { signal, quiet: true });
    follow(reply.runs[0]);
  });
}

/** Turns to a run that has just been started. */
export function showRun(started) {
  request.cancel();
  follow(started);
  heading.focus();
}

export function leaveRun() {
  request.cancel();
  follow(undefined);
}

function follow(latest) {
  hear(latest);
  if (!isTraining()) return;
  const ask = (signal) => callWithToken("GET", `training-runs/${run.id}`, { signal, quiet: true });
  poll.start(POLL_MS, ask, hear, (problem) => say(status, `${problem.message} Trying again…`));
}

function hear(latest) {
  const before = run;
  run = latest;
  if (!isTraining()) poll.stop();
  panel.hidden = !run;
  if (run) render(before);
  runs.dispatchEvent(new Event("change"));
}

function render(before) {
  const { game, name, state, round, curve, version, hyperparameters } = run;
  const { rounds } = hyperparameters;
  say(heading, `${name} · ${game}`);
  Object.assign(find("progress", panel), { max: rounds, value: round });
  const doing = {
    running: { 0: "Starting…", [rounds]: "Writing the model…" }[round] ?? "Training…",
    stopping: "Stopping…",
    saving: "Sitting the registry's exam…",
  };
  say(status, run.detail ?? doing[state]);
  if (!isTraining() && document.activeElement === stop) heading.focus();
  stop.hidden = !isTraining();
  enable(stop, state === "running");
  if (run.id === before?.id && state === before.state && round === before.round) return;
  fill(find("#run-curves"), drawCurves([curve], rounds));
  fill(find("#run-links"), version && trialLinks(game, version));
}

onPress(stop, () =>
  request.run(async (signal) => {
    follow(await callWithToken("DELETE", `training-runs/${run.id}`, { signal }));
  }),
);
