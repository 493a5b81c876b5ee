// What a token shows: the history, and the version that each worker serves.

import { fill, find, html, onPress, table } from "../dom.js";
import { Errands } from "../errands.js";
import { callWithToken } from "../token.js";
import { moment } from "../words.js";

const PAGE = 20;
const POLL_MS = 1000;
const errands = new Errands();
let [game, events] = [undefined, []];
let polling;

export function showOperations(shown) {
  if (shown !== game) hideOperations();
  game = shown;
  find("#operations").hidden = false;
  loadHistory([]);
  polling?.abort();
  polling = new AbortController();
  pollWorkers(polling.signal);
}

export function hideOperations() {
  errands.cancel();
  polling?.abort();
  find("#operations").hidden = find("#workers").hidden = true;
  for (const part of ["#workers", "#history"]) fill(find(part));
}

/** Adds a page of events to those that are `known`. */
function loadHistory(known) {
  const before = known.length ? `&before=${known.at(-1).id}` : "";
  errands.run(async (signal) => {
    const path = `models/${game}/history?limit=${PAGE}${before}`;
    const page = await callWithToken("GET", path, { signal, quiet: true });
    events = [...known, ...page.events];
    const rows = events.map((each) => [moment(each.at), each.actor, change(each), each.reason]);
    fill(find("#history"), table(["When", "Who", "What", "Why"], rows));
    find("#older-events").hidden = page.events.length < PAGE;
  });
}

function change({ event, alias, from, to, forced }) {
  const versions = [from, to].filter(Boolean).map((version) => `v${version}`);
  return [event, alias, versions.join(" → "), forced && "(forced)"].filter(Boolean).join(" ");
}

async function pollWorkers(signal) {
  const shown = await callWithToken("GET", "status", { signal, quiet: true }).then(
    ({ workers }) => table(["Worker", "Serves", "Faults"], workers.map(describeWorker)),
    (problem) => html("p", {}, problem.message),
  );
  if (signal.aborted) return;
  const place = find("#workers");
  place.hidden = false;
  if (shown.textContent !== place.textContent) fill(place, shown);
  setTimeout(() => signal.aborted || pollWorkers(signal), POLL_MS);
}

const describeWorker = ({ id, serving, faults }) => [
  id,
  serving[game] ? `v${serving[game]}` : "nothing yet",
  faults.join(" ") || "none",
];

onPress(find("#older-events"), () => loadHistory(events));
