// What is shown of a version. Its card is whatever JSON the pusher sent, so nothing in it is sure.

import { html, prose } from "../dom.js";
import { brief, count, figure, label, moment, percent } from "../words.js";

const MOST_SETTINGS = 24;

/** Pairs of a label and a text, as are those below. */
export const gradeFacts = ({ grade }) => [
  ["Score", percent(grade.score)],
  ["Network alone", percent(grade.alone)],
  ["With search", percent(grade.with_search)],
  ...("strength" in grade ? [["Strength", percent(grade.strength)]] : []),
];

export function trainingFacts({ card: { method, seed, hyperparameters } }) {
  const named = typeof hyperparameters === "object" && !Array.isArray(hyperparameters);
  return Object.entries({ method, seed, ...(named ? hyperparameters : { hyperparameters }) })
    .filter(([, value]) => value !== undefined && value !== null)
    .slice(0, MOST_SETTINGS)
    .map(([name, value]) => [label(name), brief(value)]);
}

export const allFacts = (record) => [
  ["Stored", moment(record.created_at)],
  ["Size", `${figure(record.size / 1000)} KB`],
  ["Gate", record.gate.passed ? "passes" : "fails"],
  ["Exam", `${record.grade.exam}, ${count(record.grade.positions, "position")}`],
  ...gradeFacts(record),
  ...trainingFacts(record),
];

export const factList = (facts, kind) =>
  html(
    "dl",
    { class: kind },
    facts.map(([name, text]) => html("div", {}, html("dt", {}, name), html("dd", {}, text))),
  );

export const reasonList = (reasons) =>
  reasons.length > 0 &&
  html(
    "ul",
    { class: "reasons" },
    reasons.map(({ detail }) => html("li", {}, prose(detail))),
  );
