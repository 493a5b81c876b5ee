// Draws learning curves: a small chart for each figure, with a line for each model that has it.

import { chart } from "./chart.js";
import { html } from "./dom.js";
import { label } from "./words.js";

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
