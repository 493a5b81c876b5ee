// Draws moves over a board.

import { svg } from "../dom.js";

/**
 * For `Board.sketch`: arrows for a move that goes somewhere, and a disc for one that is put. Each
 * has a `tone`, and a `sign` to bear. The first is drawn on top.
 */
export const sketchOf = (moves) => (places) =>
  moves
    .filter(({ to }) => to !== undefined)
    .toReversed()
    .map(({ from, via = [], to, tone, sign }) => {
      const stops = [from, ...via, to].map((cell) => places[cell]).filter(Boolean);
      const legs = stops.slice(1).map((end, at) => [stops[at], end]);
      const arrows = legs.filter(([start, end]) => start !== end).map((leg) => arrow(...leg));
      const shapes = [arrows.map(({ shape }) => shape), disc(arrows[0]?.tail ?? places[to], sign)];
      return svg("g", { class: `tone-${tone}` }, shapes);
    });

const disc = ({ x, y }, sign) => [
  svg("circle", { cx: x, cy: y, r: 0.17 }),
  svg("text", { x, y, "font-size": 0.2 }, sign),
];

/** An arrow, offset to its right so that two which run opposite ways both show. */
function arrow(from, to) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const [dx, dy] = [(to.x - from.x) / length, (to.y - from.y) / length];
  const at = (along, aside = 0) => ({
    x: from.x + dx * along - dy * (aside + 0.12),
    y: from.y + dy * along + dx * (aside + 0.12),
  });
  const [neck, tip] = [length - 0.42, length - 0.14];
  const half = [
    [0.42, 0.04],
    [neck, 0.04],
    [neck, 0.14],
  ];
  const outline = [...half, [tip, 0], ...half.toReversed().map(([a, b]) => [a, -b])];
  const points = outline.map((corner) => Object.values(at(...corner))).join(" ");
  return { shape: svg("polygon", { points }), tail: at(0.42) };
}
