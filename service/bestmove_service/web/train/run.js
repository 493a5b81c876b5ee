// The latest training run, followed until it ends, and then what the gate says of its model.

import { call } from "../api.js";
import { drawCurves } from "../curves.js";
import { enable, fill, find, onPress, prose, say } from "../dom.js";
import { explainGate, standing } from "../models/gate.js";
import { trialLinks } from "../models/version.js";
import { LatestRequest, Poll } from "../requests.js";
import { callWithToken } from "../token.js";

const [POLL_MS, GATE_POLL_MS] = [500, 3000];
const LIVE = ["running", "stopping", "saving"];
const panel = find("#run");
const [heading, status, stop] = ["h2", "[role=status]", "#stop"].map((each) => find(each, panel));
const request = new LatestRequest();
const poll = new Poll();
let run;

/** Fires `change` with each piece of news. Its `detail` is whether the run has just ended. */
export const runs = new EventTarget();

export const isTraining = () => LIVE.includes(run?.state);

/** Finds and follows the latest run, which may be from another tab or for another game. */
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
  poll.start(POLL_MS, ask, hear, (problem) => report(`${problem.message} Trying again…`));
}

function hear(latest) {
  const before = run;
  run = latest;
  if (!isTraining()) poll.stop();
  panel.hidden = !run;
  if (run) render(before);
  if (run?.version) followGate(run);
  const ended = LIVE.includes(before?.state) && Boolean(run) && !isTraining();
  runs.dispatchEvent(new CustomEvent("change", { detail: ended }));
}

function report(text) {
  if (status.textContent !== text.replaceAll("`", "")) fill(status, prose(text));
}

function render(before) {
  const { game, name, state, round, curve, version, hyperparameters } = run;
  const { rounds } = hyperparameters;
  say(heading, `${name} · ${game}`);
  Object.assign(find("progress", panel), { max: rounds, value: round, hidden: !isTraining() });
  const sayings = {
    running: { 0: "Starting…", [rounds]: "Writing the model…" }[round] ?? "Training…",
    stopping: "Stopping…",
    saving: "Sitting the registry's exam…",
    saved: `Saved as version ${version}.`,
    failed: `It failed, and nothing was saved. ${run.detail}`,
  };
  report(sayings[state] ?? run.detail);
  panel.dataset.state = state;
  if (!isTraining() && document.activeElement === stop) heading.focus();
  stop.hidden = !isTraining();
  enable(stop, state === "running");
  if (run.id === before?.id && state === before.state && round === before.round) return;
  fill(find("#run-verdict"));
  fill(find("#run-curves"), drawCurves([curve], rounds));
  fill(find("#run-links"), version && trialLinks(game, version));
}

/** Polls the saved version's verdict, which a switch or a rollback may change after the run. */
function followGate({ game, version, started_at, detail }) {
  const ask = (signal) => call("GET", `models/${game}/${version}`, { signal, quiet: true });
  let said;
  const heard = ({ gate, created_at }) => {
    const known = new Date(created_at) < new Date(started_at);
    const saved = known ? detail : `Saved as version ${version}.`;
    report(`${saved} It ${standing(gate)}.`);
    if (said !== JSON.stringify(gate)) fill(find("#run-verdict"), explainGate(game, gate.reasons));
    said = JSON.stringify(gate);
  };
  poll.start(GATE_POLL_MS, ask, heard, ({ code }) => {
    if (code !== "unknown_model") return;
    poll.stop();
    report(`It was saved as version ${version}, which has since been pruned.`);
    for (const part of ["#run-verdict", "#run-links"]) fill(find(part));
  });
}

onPress(stop, () =>
  request.run(async (signal) => {
    follow(await callWithToken("DELETE", `training-runs/${run.id}`, { signal }));
  }),
);
