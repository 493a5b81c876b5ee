// Draws learning curves: a small chart for each figure, with a line for each model that has it.

import { html, svg } from "./dom.js";
import { figure, label } from "./words.js";

const TITLES = new Map([
  ["solved", "Self-play games solved"],
  ["plies", "Plies in a self-play game"],
  ["draws", "Self-play games drawn"],
  ["pegs_left", "Pegs left, network alone"],
  ["wins_first", "Wins against random, first"],
  ["wins_second", "Wins against random, second"],
  ["losses", "Losses against random"],
]);
const [MOST_CHARTS, MOST_POINTS] = [6, 200];

/**
 * Each of `curves` is whatever a card holds under that name; only numbers in it are drawn.
 * `rounds` is how far the horizontal axis reaches, at the least.
 */
export function drawCurves(curves, rounds = 0) {
  const readings = curves.map(read);
  const names = new Set(readings.flatMap((reading) => [...reading.keys()].slice(0, MOST_CHARTS)));
  const charts = [...names].map((name) =>
    chart(
      TITLES.get(name) ?? label(name),
      readings.map((reading) => reading.get(name) ?? []),
      rounds,
    ),
  );
  return charts.length > 0 && html("div", { class: "curves" }, charts);
}

/** Each figure's points, as pairs of a round and a value. */
function read(curve) {
  const figures = new Map();
  const points = Array.isArray(curve) ? curve : [];
  const stride = Math.ceil(points.length / MOST_POINTS);
  for (const [index, point] of points.entries()) {
    if ((points.length - 1 - index) % stride) continue;
    const { round, ...values } = typeof point === "number" ? { value: point } : Object(point);
    for (const [name, value] of Object.entries(values)) {
      if (!plottable(value)) continue;
      if (!figures.has(name)) figures.set(name, []);
      figures.get(name).push([plottable(round) ? round : index + 1, value]);
    }
  }
  return figures;
}

const plottable = (value) => typeof value === "number" && Math.abs(value) < 1e15;

function chart(title, lines, rounds) {
  const [xs, ys] = [0, 1].map((axis) => lines.flat().map((point) => point[axis]));
  const [end, least, high] = [Math.max(1, rounds, ...xs), Math.min(...ys), Math.max(...ys)];
  const low = least < high ? least : Math.min(0, least);
  const place = ([x, y]) => `${(100 * x) / end},${100 - (100 * (y - low)) / (high - low || 1)}`;
  const drawn = lines.map(
    (line, at) =>
      line.length > 0 &&
      svg("polyline", { class: `series-${at}`, points: [line[0], ...line].map(place).join(" ") }),
  );
  const last = lines.map(
    (line, at) => line.length > 0 && html("b", { class: `series-${at}` }, figure(line.at(-1)[1])),
  );
  const summary = lines
    .filter((line) => line.length)
    .map((line) => `from ${figure(line[0][1])} to ${figure(line.at(-1)[1])}`);
  const picture = { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img" };
  return html(
    "figure",
    {},
    html("figcaption", {}, html("span", {}, title), last),
    html(
      "div",
      { class: "y axis" },
      [high, low].map((tick) => html("span", {}, figure(tick))),
    ),
    svg("svg", { ...picture, "aria-label": `${title}: ${summary.join("; ")}` }, drawn),
    html(
      "div",
      { class: "x axis" },
      html("span", {}, "0"),
      html("span", {}, `round ${figure(end)}`),
    ),
  );
}
