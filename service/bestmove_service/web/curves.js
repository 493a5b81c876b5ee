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
 * Charts cards' learning curves. A curve may be any JSON, and only its numbers are drawn.
 * `rounds` is how far the horizontal axis reaches, at the least.
 */
export function drawCurves(curves, rounds = 0) {
  const readings = curves.map(read);
  const names = new Set(readings.flatMap((reading) => [...reading.keys()].slice(0, MOST_CHARTS)));
  const charts = [...names].map((name) =>
    chart(
      TITLES.get(name) ?? label(name),
      readings.map((reading) => reading.get(name) ?? []),
      { unit: "round", first: 0, last: Math.max(1, rounds) },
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

/** A line chart. Each of `lines` is [x, y] pairs, and the x axis reaches at least `last`. */
export function chart(title, lines, { unit, first, last: reach, write = figure }) {
  const [xs, ys] = [0, 1].map((axis) => lines.flat().map((point) => point[axis]));
  const [end, least, high] = [Math.max(reach, ...xs), Math.min(...ys), Math.max(...ys)];
  const low = least < high ? least : Math.min(0, least);
  const share = (value, from, to) => (100 * (value - from)) / (to - from || 1);
  const place = ([x, y]) => `${share(x, first, end)},${100 - share(y, low, high)}`;
  const drawn = lines.map(
    (line, at) =>
      line.length > 0 &&
      svg("polyline", {
        class: `series-${at}${line.length > 1 ? "" : " dot"}`,
        points: [line[0], ...line].map(place).join(" "),
      }),
  );
  const last = lines.map(
    (line, at) => line.length > 0 && html("b", { class: `series-${at}` }, write(line.at(-1)[1])),
  );
  const summary = lines
    .filter((line) => line.length)
    .map((line) => `from ${write(line[0][1])} to ${write(line.at(-1)[1])}`);
  const picture = { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img" };
  return html(
    "figure",
    {},
    html("figcaption", {}, html("span", {}, title), last),
    html(
      "div",
      { class: "y axis" },
      [high, low].map((tick) => html("span", {}, write(tick))),
    ),
    svg("svg", { ...picture, "aria-label": `${title}: ${summary.join("; ")}` }, drawn),
    html(
      "div",
      { class: "x axis" },
      html("span", {}, figure(first)),
      html("span", {}, `${unit} ${figure(end)}`),
    ),
  );
}
