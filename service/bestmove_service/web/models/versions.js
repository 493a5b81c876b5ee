// The table of a game's versions, which can be sorted and filtered, and the charts above it.

import { chart } from "../chart.js";
import { button, html } from "../dom.js";
import { count, moment, percent, signed } from "../words.js";
import { tagsOf } from "./facts.js";
import { GATE, standing } from "./gate.js";
import { recordOf } from "./listing.js";
import { badges, gateBadge, versionLink } from "./version.js";

const COLUMNS = [
  { key: "version", name: "Version", value: ({ version }) => version },
  { key: "gate", name: "Gate", value: ({ gate }) => standing(gate), draw: gateBadge },
  { key: "rating", name: "Rating", value: ({ rating }) => rating?.elo, write: signed },
  { key: "strength", name: "Strength", value: ({ grade }) => grade.strength, write: percent },
  { key: "score", name: "Exam", value: ({ grade }) => grade.score, write: percent },
  { key: "stored", name: "Stored", value: ({ created_at }) => created_at, write: moment },
];
const CHARTED = { rating: "Rating, in Elo,", strength: "Strength", score: "Exam score" };
const LEAST_ELO = 100; // that a chart of ratings spans
export const NEWEST_FIRST = "-version";

/** The columns in which some version has a value. */
const columnsOf = (versions) =>
  COLUMNS.filter(({ value }) => versions.some((each) => value(each) !== undefined));

/** `sort` is a column's key, after a minus for the largest first. A version without one is last. */
function sorted(versions, sort) {
  const { value } = COLUMNS.find(({ key }) => key === sort.replace(/^-/, "")) ?? COLUMNS[0];
  const sign = sort.startsWith("-") ? -1 : 1;
  const order = (one, other) => sign * (Number(one > other) - Number(one < other));
  const lacks = (record) => Number(value(record) === undefined);
  return versions.toSorted((a, b) => lacks(a) - lacks(b) || order(value(a), value(b)));
}

/** The versions whose number, name, aliases and tags have every word of the filter. */
function matching({ versions, aliases }, filter) {
  const words = filter.toLowerCase().split(/[\s,]+/);
  return versions.filter((record) => {
    const own = Object.keys(aliases).filter((alias) => aliases[alias] === record.version);
    const text = [`v${record.version}`, record.name, ...own, ...tagsOf(record)].join(" ");
    return words.every((word) => text.toLowerCase().includes(word));
  });
}

/** The first `rows` of the table. `sortBy(sort)` and `showAll()` are called by its buttons. */
export function drawVersions(listing, { sort, filter, rows }, { sortBy, showAll }) {
  const [columns, found] = [columnsOf(listing.versions), matching(listing, filter)];
  if (!found.length)
    return html("p", { class: "quiet" }, "No version has that in its name or tags.");
  const heading = ({ key, name }) => {
    const order = { [key]: "ascending", [`-${key}`]: "descending" };
    const next = () => sortBy(sort === `-${key}` ? key : `-${key}`);
    const attributes = {
      scope: "col",
      class: key,
      "aria-sort": Object.hasOwn(order, sort) && order[sort],
    };
    return html("th", attributes, button(name, next, "link"));
  };
  const row = (record) => {
    const cell = ({ key, value, write, draw }) =>
      html(
        "td",
        { class: key },
        draw?.(record) ?? (value(record) === undefined ? "–" : write(value(record))),
      );
    const tags = tagsOf(record).map((tag) => html("span", { class: "tag" }, tag));
    const name = html(
      "div",
      { class: "named" },
      versionLink(record),
      badges(record, listing),
      tags,
    );
    return html("tr", {}, html("th", { scope: "row" }, name), columns.slice(1).map(cell));
  };
  return [
    html(
      "table",
      { class: "versions", "aria-label": "Versions" },
      html("thead", {}, html("tr", {}, columns.map(heading))),
      html("tbody", {}, sorted(found, sort).slice(0, rows).map(row)),
    ),
    found.length > rows && button(`Show all ${count(found.length, "version")}`, showAll),
    html("p", { class: "quiet" }, GATE),
  ];
}

/** Charts by version. Grades compare only if they are from the active version's exam. */
export function drawTrends(listing) {
  const active = recordOf(listing, listing.aliases.active);
  const { exam } = (active ?? listing.versions[0]).grade;
  const draw = ({ key, value, write }) => {
    const compares = (each) =>
      value(each) !== undefined && (key === "rating" || each.grade.exam === exam);
    const points = (records) => records.filter(compares).map((each) => [each.version, value(each)]);
    const line = points(listing.versions.toReversed());
    const axis = {
      unit: "version",
      first: line[0]?.[0],
      last: 0,
      write,
      span: key === "rating" ? LEAST_ELO : 0,
    };
    return (
      line.length > 1 &&
      chart(`${CHARTED[key]} by version`, [line, points(active ? [active] : [])], axis)
    );
  };
  const charts = COLUMNS.filter(({ key }) => key in CHARTED)
    .map(draw)
    .filter(Boolean);
  const key = active && html("p", { class: "quiet" }, "The dot is the active version.");
  return charts.length > 0 && [html("div", { class: "curves" }, charts), key];
}
