// A line chart with ticks, which tells the values under the pointer.

import { fill, html, svg } from "./dom.js";
import { figure } from "./words.js";

const NOISE = 0.2; // an axis spans at least this share of its largest value, so noise looks flat
const STEPS = [1, 2, 5, 10];

/** Round numbers from `low` or below to `high` or above, about `count` steps apart. */
function ticksOver(low, high, count, least = 0) {
  const rough = Math.max((high - low) / count, least);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * STEPS.find((each) => each * unit >= rough * 0.999);
  const [first, last] = [Math.floor(low / step + 1e-9), Math.ceil(high / step - 1e-9)];
  return Array.from({ length: last - first + 1 }, (_, at) => (first + at) * step || 0);
}

function valueTicks(values, leastSpan) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const span = Math.max(most - least, leastSpan, NOISE * Math.max(-least, most)) || 1;
  const wanted = (least + most - span) / 2;
  const shares = least >= 0 && most <= 1 && span <= 1; // their axis stays within 0 and 1
  const low = Math.max(least < 0 ? wanted : 0, shares ? Math.min(wanted, 1 - span) : wanted);
  return ticksOver(low, low + Math.max(span, 1e-12), 4);
}

/**
 * Each of `lines` is [x, y] pairs. The x axis counts a `unit` from `first` to `last` or further,
 * and the y axis has at least the `span`.
 */
export function chart(title, lines, { unit, first, last, span = 0, write = figure }) {
  const [xs, ys] = [0, 1].map((axis) => lines.flat().map((point) => point[axis]));
  const [start, end] = [Math.min(first, ...xs), Math.max(last, first + 1, ...xs)];
  const levels = valueTicks(ys, span);
  const across = (x) => (100 * (x - start)) / (end - start);
  const down = (y) => (100 * (levels.at(-1) - y)) / (levels.at(-1) - levels[0]);
  const rules = levels.map((level) => [
    svg("line", { x2: "100%", y1: `${down(level)}%`, y2: `${down(level)}%` }),
    svg("text", { class: "y", x: -5, y: `${down(level)}%` }, write(level)),
  ]);
  const marks = ticksOver(start, end, 4, 1)
    .filter((x) => x >= start && x <= end)
    .map((x) => svg("text", { class: "x", x: `${across(x)}%`, y: "100%", dy: 13 }, figure(x)));
  const drawn = lines.map(
    (line, at) =>
      line.length > 0 &&
      svg("polyline", {
        class: `series-${at}${line.length > 1 ? "" : " dot"}`,
        points: [line[0], ...line].map(([x, y]) => `${across(x)},${down(y)}`).join(" "),
      }),
  );
  const [readout, cursor] = [html("span", { class: "readout" }), svg("g")];

  /** Writes the values at `x`, or else each line's last. */
  const read = (x) => {
    const points = lines.map((line) =>
      x === undefined ? line.at(-1) : line.find(([each]) => each === x),
    );
    const values = points.map(
      (point, at) => point && html("b", { class: `series-${at}` }, write(point[1])),
    );
    const left = `${across(x)}%`;
    fill(readout, x !== undefined && `${unit} ${figure(x)}: `, values);
    fill(
      cursor,
      x !== undefined && svg("line", { class: "cursor", x1: left, x2: left, y2: "100%" }),
    );
  };
  const point = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    const distance = (x) => Math.abs(across(x) - (100 * (clientX - left)) / width);
    read(xs.reduce((nearest, x) => (distance(x) < distance(nearest) ? x : nearest)));
  };
  read();

  const summary = lines
    .filter((line) => line.length)
    .map((line) => `from ${write(line[0][1])} to ${write(line.at(-1)[1])}`);
  const picture = { role: "img", "aria-label": `${title}: ${summary.join("; ")}` };
  const pointing = { pointermove: point, pointerdown: point, mouseleave: () => read() };
  return html(
    "figure",
    {},
    html("figcaption", {}, html("span", {}, title), readout),
    svg(
      "svg",
      { ...picture, ...pointing },
      rules,
      marks,
      svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, drawn),
      cursor,
    ),
  );
}
