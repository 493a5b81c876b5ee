// The pieces, and how they come, go and move. A game's looks.css draws each by its mark.

import { html, svg } from "../dom.js";

export const MOVE_MS = 260;
const TIMING = { duration: MOVE_MS, easing: "cubic-bezier(0.3, 0, 0.2, 1)" };
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** Puts `mark` in a cell. It slides along `route`; fades in if that is empty; or is just there. */
export function place(cell, mark, route, figure) {
  if (!mark) return;
  const element = cell.appendChild(
    html("span", { class: "piece", "data-mark": mark }, figure?.(mark, svg)),
  );
  if (calm.matches || !route) return;
  if (!route.length) {
    element.animate({ scale: [0.4, 1], opacity: [0, 1] }, TIMING);
    return;
  }
  const translate = [...route, cell].map(
    (stop) => `${stop.offsetLeft - cell.offsetLeft}px ${stop.offsetTop - cell.offsetTop}px`,
  );
  const flight = { translate, scale: [1, 1.22, 1], zIndex: [2, 2] };
  element.animate(flight, { ...TIMING, duration: MOVE_MS * route.length });
}

/** Empties a cell. Its piece fades, unless it has `moved` on. */
export function lift(cell, moved) {
  for (const element of [...cell.children]) {
    if (moved || calm.matches) element.remove();
    else element.animate({ scale: 0.4, opacity: 0 }, TIMING).onfinish = () => element.remove();
  }
}
