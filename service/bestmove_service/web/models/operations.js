// What a token shows: the history, and the version that each worker serves.

import { html, table } from "../dom.js";
import { moment } from "../words.js";
import { describeDifference } from "./rollout.js";

const EVENTS = {
  push: ({ to }) => `Stored v${to}`,
  card: ({ to }) => `Added a card to v${to}`,
  edit: ({ to }) => `Changed the notes or tags of v${to}`,
  switch: ({ alias, from, to }) =>
    `${alias === "active" ? "Activated" : `Gave the alias ${alias} to`} v${to}${from ? `, in place of v${from}` : ""}`,
  refused: ({ to }) => `The gate refused v${to}`,
  rollout: ({ to, percent }) => `Rolled out v${to} to ${percent}% of the players`,
  rollout_end: ({ from }) => `Ended the rollout of v${from}`,
  rollback: ({ from, to }) => `Rolled back from v${from} to v${to}`,
  remove: ({ alias }) => `Removed the alias ${alias}`,
  prune: ({ from }) => `Pruned v${from}`,
};

export function drawHistory(events) {
  const row = (each) => [
    moment(each.at),
    each.actor,
    [EVENTS[each.event]?.(each) ?? each.event, each.forced && ", by force"],
    each.reason ?? (each.progress?.difference && describeDifference(each.progress)),
  ];
  return table(["When", "Who", "What", "Why"], events.map(row));
}

/** The workers that `/status` gives, and what each serves in this game. */
export function drawWorkers(workers, game, rollout) {
  const serves = ({ serving, rolling_out }) => {
    const [active, rival] = [serving[game], rolling_out[game]];
    const share = rival === rollout?.version ? rollout?.percent : undefined;
    if (!active) return "Nothing yet";
    if (!rival || share === 0) return `v${active}`;
    if (share === 100) return `v${rival}, as its rollout has every player`;
    return `v${rival} to ${share ? `${share}% of the players` : "some"}, v${active} to the rest`;
  };
  const row = (worker) => [worker.id, serves(worker), worker.faults.join(" ") || "None"];
  return [html("h2", {}, "Workers"), table(["Worker", "Serves", "Faults"], workers.map(row))];
}
