// The pieces, and how they come, go and move. board.css draws each by its mark.

import { html } from "../dom.js";

export const MOVE_MS = 260;
const TIMING = { duration: MOVE_MS, easing: "cubic-bezier(0.3, 0, 0.2, 1)" };
const calm = matchMedia("(prefers-reduced-motion: reduce)");

export function markName(mark) {
  if (!mark) return "empty";
  return mark === 1 ? "peg" : mark.toUpperCase();
}

const piece = (mark) => html("span", { class: "piece", "data-mark": mark });

/** Puts `mark` in a cell. It slides in from the cell `source`, if there is one. */
export function place(cell, mark, source) {
  if (!mark) return;
  const element = cell.appendChild(piece(mark));
  if (calm.matches) return;
  if (!source) {
    element.animate({ scale: [0.4, 1], opacity: [0, 1] }, TIMING);
    return;
  }
  const [x, y] = [source.offsetLeft - cell.offsetLeft, source.offsetTop - cell.offsetTop];
  const flight = { translate: [`${x}px ${y}px`, "0 0"], scale: [1, 1.22, 1], zIndex: [2, 2] };
  element.animate(flight, TIMING);
}

/** Empties a cell. Its piece fades, unless it has `moved` on. */
export function lift(cell, moved) {
  for (const element of [...cell.children]) {
    if (moved || calm.matches) element.remove();
    else element.animate({ scale: 0.4, opacity: 0 }, TIMING).onfinish = () => element.remove();
  }
}
