// One version, as a card in the list.

import { addressOf } from "../address.js";
import { drawCurves } from "../curves.js";
import { html } from "../dom.js";
import { moment, versionName } from "../words.js";
import { factList, gradeFacts, labelFacts, matchFacts, trainingFacts } from "./facts.js";
import { explainGate, refusals, standing } from "./gate.js";

/** A version's card. The last argument has the buttons' handlers; one with none is left out. */
export function versionCard(record, { aliases, rollout }, { compare, activate, rollOut }) {
  const { game, version, gate, card } = record;
  const badge = (text, kind = "") => html("span", { class: `badge ${kind}` }, text);
  const badges = Object.keys(aliases)
    .filter((alias) => aliases[alias] === version)
    .map((alias) => badge(alias, alias === "active" ? "live" : ""));
  const tone = refusals(gate).length ? "failed" : "";
  const verdict = badge(standing(gate), gate.passed ? "passed" : tone);
  const button = (text, click) => click && html("button", { type: "button", click }, text);
  return html(
    "article",
    { class: "card version", "aria-label": `Version ${version}` },
    html(
      "div",
      { class: "heading" },
      html("h3", {}, versionName(record)),
      badges,
      rollout?.version === version && badge(`rolling out to ${rollout.percent}%`),
      verdict,
      html("time", { class: "quiet", datetime: record.created_at }, moment(record.created_at)),
    ),
    html(
      "div",
      { class: "stack" },
      factList(gradeFacts(record), "grades"),
      factList(matchFacts(record), "labels"),
      explainGate(game, gate.reasons),
      factList(labelFacts(record), "labels"),
      factList(trainingFacts(record), "settings"),
    ),
    drawCurves([card.curve]) || html("p", { class: "quiet" }, "Its card has no learning curve."),
    html(
      "div",
      { class: "buttons" },
      button("Activate", activate),
      button("Roll out", rollOut),
      button("Compare", compare),
      !gate.reasons.some(({ code }) => code === "rules_changed") && trialLinks(game, version),
    ),
  );
}

export const trialLinks = (game, model) => [
  html("a", { class: "button", href: addressOf("play", { game, model }) }, "Play with it"),
  html("a", { class: "button", href: addressOf("watch", { game, model }) }, "Watch it"),
];
