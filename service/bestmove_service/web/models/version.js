// One version: its link and badges in a list, the live one's summary, and its own page.

import { addressOf } from "../address.js";
import { drawCurves } from "../curves.js";
import { button, html, prose } from "../dom.js";
import { may, whyNot } from "../token.js";
import { moment, versionName } from "../words.js";
import { compare } from "./comparison.js";
import { factList, gradeFacts, labelFacts, matchFacts, meanings, trainingFacts } from "./facts.js";
import { explainGate, GATE, mayForce, refusals, standing } from "./gate.js";
import { recordOf } from "./listing.js";
import { activate, rollBack, rollOut } from "./switching.js";

const badge = (text, kind = "") => html("span", { class: `badge ${kind}` }, text);

export const versionLink = (record) =>
  html(
    "a",
    { href: addressOf("models", { game: record.game, version: record.version }) },
    versionName(record),
  );

export const badges = ({ version }, { aliases, rollout }) => [
  Object.keys(aliases)
    .filter((alias) => aliases[alias] === version)
    .map((alias) => badge(alias, alias === "active" ? "live" : "")),
  rollout?.version === version && badge(`rolling out to ${rollout.percent}%`),
];

export function gateBadge({ gate }) {
  if (gate.passed) return badge(gate.gain ? "gain" : "passes", "passed");
  return refusals(gate).length ? badge("fails", "failed") : badge("unjudged");
}

export const trialLinks = (game, model) => [
  html("a", { class: "button", href: addressOf("play", { game, model }) }, "Play with it"),
  html("a", { class: "button", href: addressOf("watch", { game, model }) }, "Watch it"),
];

/** What is live in a game, and the way back from it. */
export function drawLive(game, listing) {
  const { aliases, rollout, rollback_to: target } = listing;
  const record = recordOf(listing, aliases.active);
  if (!record) {
    return html(
      "p",
      {},
      prose(`No version is active. \`bestmove train ${game} --push\` makes one.`),
    );
  }
  const undone = rollout ? "ends the rollout" : `goes to version ${target}`;
  const undoable = Boolean(target) && may(game, "operate");
  return [
    html("div", { class: "heading" }, html("h3", {}, "Live: ", versionLink(record))),
    html("p", {}, `Version ${record.version} is active.`, undoable && ` A rollback ${undone}.`),
    factList(gradeFacts(record), "grades"),
    undoable &&
      html(
        "div",
        { class: "buttons" },
        button("Roll back", () => rollBack(game, listing)),
      ),
  ];
}

/** A version's own page. A button is there only if the token, the gate and the rollout allow it. */
export function drawVersion(record, listing) {
  const { game, version, gate, card } = record;
  const { aliases, rollout, versions } = listing;
  const rival = [recordOf(listing, aliases.active), ...versions].find((it) => it && it !== record);
  const admitted = !refusals(gate).length || mayForce(game, gate.reasons);
  const next = rollout ? version === rollout.version : version !== aliases.active;
  const servable = may(game, "promote") && admitted && next;
  const startable = servable && Boolean(aliases.active) && !rollout;
  const blocked =
    rollout &&
    !next &&
    version !== aliases.active &&
    "End the rollout before you switch to another version.";
  return [
    html(
      "div",
      { class: "heading" },
      html("h3", {}, versionName(record)),
      badges(record, listing),
      html("time", { class: "quiet", datetime: record.created_at }, moment(record.created_at)),
    ),
    html(
      "div",
      { class: "buttons" },
      button("Activate", servable && (() => activate(record, listing)), "primary"),
      button("Roll out", startable && (() => rollOut(record, listing))),
      button("Compare", rival && (() => compare(versions, record, rival))),
      !gate.reasons.some(({ code }) => code === "rules_changed") && trialLinks(game, version),
      html("p", { class: "quiet" }, blocked || (next && whyNot(game, "promote", "put it live"))),
    ),
    html(
      "div",
      { class: "stack" },
      html(
        "p",
        {},
        html("strong", {}, `It ${standing(gate)}.`),
        " ",
        html("span", { class: "quiet" }, GATE),
      ),
      explainGate(game, gate.reasons, card),
      factList(gradeFacts(record), "grades"),
      factList([...matchFacts(record), ...labelFacts(record)], "labels"),
      factList(trainingFacts(record), "settings"),
    ),
    html(
      "div",
      { class: "stack" },
      drawCurves([card.curve]) || html("p", { class: "quiet" }, "Its card has no learning curve."),
      factList(meanings(record), "labels quiet"),
    ),
  ];
}
