// Draws a reviewed game's values, with a mark on each fault.

import { html, svg } from "../dom.js";
import { capital } from "../words.js";

export const FAULTS = {
  inaccuracy: { sign: "?!", tone: "poor", noun: "an inaccuracy", plural: "inaccuracies" },
  mistake: { sign: "?", tone: "wrong", noun: "a mistake", plural: "mistakes" },
  blunder: { sign: "??", tone: "lost", noun: "a blunder", plural: "blunders" },
};
const [WIDTH, HEIGHT, EDGE] = [340, 110, 9];

/** Graphs a review's `moves`, with a cursor at index `shown`. A click calls `pick(index)`. */
export function drawGraph({ players }, moves, shown, pick) {
  const x = (played) => EDGE + ((WIDTH - 2 * EDGE) * played) / moves.length;
  const y = ({ player }, { value }) => {
    const lead = Math.max(-1, value) * (player && player !== players[0] ? -1 : 1);
    return HEIGHT / 2 - (HEIGHT / 2 - EDGE) * lead;
  };
  const points = [
    [x(0), y(moves[0], moves[0].best)],
    ...moves.map((move, at) => [x(at + 1), y(move, move)]),
  ];
  const marks = moves.map((move, at) => {
    const { sign, tone } = FAULTS[move.judgement] ?? {};
    const [cx, cy] = points[at + 1];
    const shapes = [svg("circle", { cx, cy, r: 7 }), svg("text", { x: cx, y: cy }, sign)];
    return sign && svg("g", { class: `tone-${tone}` }, shapes);
  });
  const click = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    const played = (((clientX - left) * WIDTH) / width - EDGE) / (x(1) - x(0));
    pick(Math.min(Math.max(Math.round(played), 1), moves.length) - 1);
  };
  const [above, below] = players.length
    ? players.map((side) => `${capital(side)} is ahead`)
    : ["Can be won", "Lost"];
  const name = `The game's values, move by move, with ${marks.filter(Boolean).length} marked`;
  return [
    html("p", { class: "quiet" }, `↑ ${above}`),
    svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": name, click },
      svg("path", { class: "level", d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
      svg("path", { class: "cursor", d: `M${x(shown + 1)} 0V${HEIGHT}` }),
      svg("polyline", { points: points.join(" ") }),
      marks,
    ),
    html("p", { class: "quiet" }, `↓ ${below}`),
  ];
}
