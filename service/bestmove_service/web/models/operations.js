// What a token shows: the history, and the version that each worker serves.

import { fill, find, html, onPress, table } from "../dom.js";
import { LatestRequest, Poll } from "../requests.js";
import { callWithToken } from "../token.js";
import { moment } from "../words.js";

const PAGE = 20;
const POLL_MS = 1000;
const request = new LatestRequest();
const poll = new Poll();
let [game, events] = [undefined, []];

export function showOperations(shown) {
  game = shown;
  find("#operations").hidden = false;
  loadHistory([]);
  const ask = (signal) => callWithToken("GET", "status", { signal, quiet: true });
  const heard = ({ workers }) =>
    showWorkers(table(["Worker", "Serves", "Faults"], workers.map(describeWorker)));
  poll.start(POLL_MS, ask, heard, (problem) => showWorkers(html("p", {}, problem.message)));
}

export function hideOperations() {
  request.cancel();
  poll.stop();
  find("#operations").hidden = find("#workers").hidden = true;
  for (const part of ["#workers", "#history"]) fill(find(part));
}

/** Adds a page of events to those that are `known`. */
function loadHistory(known) {
  const before = known.length ? `&before=${known.at(-1).id}` : "";
  request.run(async (signal) => {
    const path = `models/${game}/history?limit=${PAGE}${before}`;
    const page = await callWithToken("GET", path, { signal, quiet: true });
    events = [...known, ...page.events];
    const rows = events.map((each) => [moment(each.at), each.actor, change(each), each.reason]);
    fill(find("#history"), table(["When", "Who", "What", "Why"], rows));
    find("#older-events").hidden = page.events.length < PAGE;
  });
}

function change({ event, alias, from, to, percent, forced }) {
  const versions = [from, to].filter(Boolean).map((version) => `v${version}`);
  const share = event === "rollout" && `at ${percent}%`;
  const words = [event.replace("_", " "), alias, versions.join(" → "), share, forced && "(forced)"];
  return words.filter(Boolean).join(" ");
}

function showWorkers(content) {
  const place = find("#workers");
  if (content.textContent !== place.textContent) fill(place, content).hidden = false;
}

function describeWorker({ id, serving, rolling_out, faults }) {
  const versions = [serving[game], rolling_out[game]].filter(Boolean).map((each) => `v${each}`);
  return [id, versions.join(" and ") || "nothing yet", faults.join(" ") || "none"];
}

onPress(find("#older-events"), () => loadHistory(events));
