// A game's training runs: the list, and one of them in full, which is followed until it ends.

import { drawCurves } from "../curves.js";
import { button, enable, find, html, onPress, prose, redraw, say, table } from "../dom.js";
import { explainGate, standing } from "../models/gate.js";
import { recordOf } from "../models/listing.js";
import { trialLinks, versionLink } from "../models/version.js";
import { LatestRequest } from "../requests.js";
import { callWithToken } from "../token.js";
import { capital, count, moment, percent } from "../words.js";

const panel = find("#run");
const [heading, status, stop] = ["h2", "[role=status]", "#stop"].map((each) => find(each, panel));
const request = new LatestRequest();
let shown; // the run in the panel
let timed; // {id, round, at}: when this page first saw that run finish a round
let pace; // the milliseconds that its rounds have taken since

/** Fires `change` when a run has been asked to stop. */
export const stops = new EventTarget();

export const isLive = ({ state }) => ["running", "stopping", "saving"].includes(state);

export const focusRun = () => heading.focus();

/** Shows `runs`, and the `chosen` one in full. The `listing` has the versions that they saved. */
export function showRuns(runs, chosen, listing, choose) {
  const saved = ({ version }) => listing && recordOf(listing, version);
  const row = (run) => [
    button(run.name, () => choose(run.id), run === chosen ? "link current" : "link"),
    moment(run.started_at),
    capital(run.state),
    saved(run) && versionLink(saved(run)),
    saved(run) && percent(saved(run).grade.score),
  ];
  const gist = runs.map((run) => [run.id, run.state, run === chosen, saved(run)?.grade.score]);
  find("#runs").hidden = !runs.length;
  redraw(find("#runs"), gist, () => [
    html("h2", {}, "Runs"),
    table(["Run", "Started", "State", "Version", "Exam score"], runs.map(row)),
  ]);
  [shown, panel.hidden] = [chosen, !chosen];
  if (chosen) showRun(chosen, saved(chosen), Boolean(listing));
  else request.cancel();
}

function showRun(run, record, listed) {
  const { id, game, name, state, round, curve, hyperparameters } = run;
  const { rounds } = hyperparameters;
  say(heading, `${name} · ${game}`);
  Object.assign(find("progress", panel), { max: rounds, value: round, hidden: !isLive(run) });
  say(find("#run-round"), state === "running" ? describeRound(run, rounds) : "");
  const sayings = {
    running: { 0: "Starting…", [rounds]: "Writing the model…" }[round] ?? "Training…",
    stopping: "Stopping…",
    saving: "Sitting the registry's exam…",
    saved: describeSaved(run, record, listed),
    failed: `It failed, and nothing was saved. ${run.detail}`,
  };
  const said = sayings[state] ?? run.detail;
  redraw(status, said, () => prose(said));
  panel.dataset.state = state;
  if (!isLive(run) && document.activeElement === stop) heading.focus();
  stop.hidden = !isLive(run);
  enable(stop, state === "running");
  redraw(find("#run-curves"), [id, curve], () => drawCurves([curve], rounds));
  redraw(find("#run-result"), [id, record?.gate], () => [
    record && explainGate(game, record.gate.reasons, record.card),
    record &&
      html("div", { class: "buttons" }, versionLink(record), trialLinks(game, record.version)),
  ]);
}

/** The round, and the time left at the pace that this page has seen, whatever the clocks say. */
function describeRound({ id, round }, rounds) {
  if (timed?.id !== id || !timed.round) [timed, pace] = [{ id, round, at: performance.now() }, 0];
  else if (round > timed.latest) pace = (performance.now() - timed.at) / (round - timed.round);
  timed.latest = round;
  const seconds = Math.ceil((pace * (rounds - round)) / 1000);
  const left = seconds < 90 ? count(seconds, "second") : count(Math.round(seconds / 60), "minute");
  return `Round ${Math.min(round + 1, rounds)} of ${rounds}${seconds ? `, about ${left} left` : ""}.`;
}

function describeSaved({ version, started_at, detail }, record, listed) {
  if (!record)
    return `Saved as version ${version}${listed ? ", which has since been pruned" : ""}.`;
  const known = new Date(record.created_at) < new Date(started_at);
  const score = `It scores ${percent(record.grade.score)} in the exam`;
  return `${known ? detail : `Saved as version ${version}.`} ${score}, and ${standing(record.gate)}.`;
}

onPress(stop, () =>
  request.run(async (signal) => {
    await callWithToken("DELETE", `training-runs/${shown.id}`, { signal });
    stops.dispatchEvent(new Event("change"));
  }),
);
