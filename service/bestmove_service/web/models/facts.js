// What is shown of a version. Its card is whatever JSON the pusher sent, so nothing in it is sure.

import { html } from "../dom.js";
import { brief, count, figure, label, moment, percent, signed } from "../words.js";
import { standing } from "./gate.js";

const MOST_SETTINGS = 24;

const MEASURES = [
  {
    key: "score",
    name: "Exam score",
    meaning: "The share of the exam's positions that it gets right, with and without search.",
  },
  {
    key: "alone",
    name: "Network alone",
    meaning: "Its share with no search.",
  },
  {
    key: "with_search",
    name: "With search",
    meaning: "Its share with a short search.",
  },
  {
    key: "strength",
    name: "Strength",
    meaning: "The share of games that it wins against a random player.",
  },
];

const measuresOf = (grade) => MEASURES.filter(({ key }) => key in grade);

/** A version's grades as [label, text] pairs, which the functions below return too. */
export const gradeFacts = ({ grade }) =>
  measuresOf(grade).map(({ key, name }) => [name, percent(grade[key])]);

export const meanings = ({ grade, rating }) => [
  ...measuresOf(grade).map(({ name, meaning }) => [name, meaning]),
  ...(rating ? [["Rating", "Its lead over the game's first version, by the gate's matches."]] : []),
];

export const lead = ({ elo, low, high }) =>
  `${signed(elo)} Elo${low < high ? ` (${signed(low)} to ${signed(high)})` : ""}`;

export const tagsOf = ({ tags }) =>
  Object.entries(tags ?? {}).map(([name, value]) => (value ? `${name}=${value}` : name));

export function matchFacts({ rating, gate: { match }, grade }) {
  const games = match && `won ${match.wins}, drew ${match.draws} and lost ${match.losses}`;
  return [
    ["Rating", rating && lead(rating)],
    ["Match", match && `Against v${match.against} it ${games}: ${lead(match)}`],
    [
      "Search",
      grade.slowed_by && `Only ${count(grade.budget, "position")}, for ${grade.slowed_by}`,
    ],
  ].filter(([, text]) => text);
}

/** A version's lineage, notes and tags. The last two come only with a token. */
export function labelFacts({ lineage, notes, tags }) {
  const ancestor = ({ version, digest }) =>
    version ? `v${version}` : `a model that is not stored here (${brief(digest).slice(7, 15)})`;
  return [
    ["Trained from", lineage.map(ancestor).join(" ← ")],
    ["Notes", notes],
    ["Tags", tagsOf({ tags }).join(", ")],
  ].filter(([, text]) => text);
}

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
  ["Gate", standing(record.gate)],
  ["Exam", `${record.grade.exam}, ${count(record.grade.positions, "position")}`],
  ...gradeFacts(record),
  ...matchFacts(record),
  ...labelFacts(record),
  ...trainingFacts(record),
];

export const factList = (facts, kind) =>
  facts.length > 0 &&
  html(
    "dl",
    { class: kind },
    facts.map(([name, text]) => html("div", {}, html("dt", {}, name), html("dd", {}, text))),
  );
