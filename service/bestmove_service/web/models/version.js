// One version, as a card in the list.

import { addressOf } from "../address.js";
import { drawCurves } from "../curves.js";
import { html } from "../dom.js";
import { moment, versionName } from "../words.js";
import { factList, gradeFacts, reasonList, trainingFacts } from "./facts.js";

/** `compare` and `activate` are what those buttons do; without one, its button is left out. */
export function versionCard(record, aliases, { compare, activate }) {
  const { game, version, gate, card } = record;
  const badge = (text, kind = "") => html("span", { class: `badge ${kind}` }, text);
  const badges = Object.keys(aliases)
    .filter((alias) => aliases[alias] === version)
    .map((alias) => badge(alias, alias === "active" ? "live" : ""));
  const verdict = gate.passed
    ? badge("passes the gate", "passed")
    : badge("fails the gate", "failed");
  const button = (text, click) => click && html("button", { type: "button", click }, text);
  return html(
    "article",
    { class: "card version", "aria-label": `Version ${version}` },
    html(
      "div",
      { class: "heading" },
      html("h3", {}, versionName(record)),
      badges,
      verdict,
      html("time", { class: "quiet", datetime: record.created_at }, moment(record.created_at)),
    ),
    html(
      "div",
      { class: "stack" },
      factList(gradeFacts(record), "grades"),
      reasonList(gate.reasons),
      factList(trainingFacts(record), "settings"),
    ),
    drawCurves([card.curve]) || html("p", { class: "quiet" }, "Its card has no learning curve."),
    html(
      "div",
      { class: "buttons" },
      button("Activate", activate),
      button("Compare", compare),
      trialLinks(game, version),
    ),
  );
}

export const trialLinks = (game, model) => [
  html("a", { class: "button", href: addressOf("play", { game, model }) }, "Play with it"),
  html("a", { class: "button", href: addressOf("watch", { game, model }) }, "Watch it"),
];
