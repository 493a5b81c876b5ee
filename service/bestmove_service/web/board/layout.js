// Where a game's cells lie, and the plate that is drawn under them. A cell is 1 wide.

import { svg } from "../dom.js";
import { lookOf } from "./looks.js";

const RIM = 0.62; // from the middle of an outer cell to the plate's edge

const PLATES = {
  // Thick strokes between neighbours run together into the board's own shape.
  outline(places, rim, name) {
    const joins = places.flatMap((from, index) =>
      places
        .slice(0, index)
        .filter((to) => Math.hypot(to.x - from.x, to.y - from.y) < 1.5)
        .map((to) => `M${from.x} ${from.y}L${to.x} ${to.y}`),
    );
    return svg("path", { class: name, d: joins.join(""), "stroke-width": 2 * rim });
  },
  rectangle(places, rim, name) {
    const [x, y] = ["x", "y"].map((axis) => Math.max(...places.map((place) => place[axis])));
    const [inset, round] = [0.25 - RIM, rim - RIM + 0.25];
    const d = `M${inset} ${inset}H${x - inset}V${y - inset}H${inset}Z`;
    return svg("path", { class: name, d, "stroke-width": 2 * round });
  },
};

/** Works out a board's geometry and backdrop. A `turned` board is seen from the other side. */
export function layOut(game, turned) {
  const [slant, pitch] = game.grid === "triangular" ? [0.5, Math.sqrt(0.75)] : [0, 1];
  const project = ({ row, column }) => ({ x: column - slant * row, y: pitch * row });
  const bottom = Math.max(...game.cells.map(({ row }) => row));
  const turn = (cell) => ({ ...cell, row: bottom - cell.row, column: bottom - cell.column });
  const cells = turned ? game.cells.map(turn) : game.cells;
  const places = cells.map(project);
  const [xs, ys] = [places.map(({ x }) => x), places.map(({ y }) => y)];
  const span = Math.max(...xs) - Math.min(...xs) + 2 * RIM;
  const lettered = game.cells.every(({ name }) => /^[a-z]\d+$/.test(name));
  const margin = (RIM + (lettered ? 0.055 : 0.01) * span) / pitch;
  const [left, top] = [Math.min(...xs) - margin, Math.min(...ys) - margin];
  const [width, height] = [Math.max(...xs) + margin - left, Math.max(...ys) + margin - top];
  const viewBox = [left, top, width, height].join(" ");

  const { surface, plate: shape = "rectangle" } = lookOf(game);
  const plate = (name, rim) => PLATES[shape](places, rim, name);

  const gap = (RIM + 0.033 * span) / pitch;
  const labels = new Map();
  for (const { name, row, column } of lettered ? cells : []) {
    const [letter, number] = [name[0], name.slice(1)];
    labels.set(letter, project({ row: bottom + gap, column: column + slant * gap }));
    labels.set(number, project({ row, column: -gap }));
  }
  const texts = [...labels].map(([text, place]) =>
    svg("text", { ...place, "font-size": 0.034 * span }, text),
  );

  return {
    places,
    surface,
    ratio: width / height,
    canvas: (...children) => svg("svg", { viewBox, "aria-hidden": true }, children),
    backdrop: [plate("edge", RIM + 0.003 * span), plate("plate", RIM), texts],
    /** A cell's box, in shares of the board, so that it follows any resize. */
    box: (index) => ({
      left: `${(100 * (places[index].x - 0.5 - left)) / width}%`,
      top: `${(100 * (places[index].y - pitch / 2 - top)) / height}%`,
      width: `${100 / width}%`,
      height: `${(100 * pitch) / height}%`,
    }),
  };
}
