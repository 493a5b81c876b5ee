// Lets a piece be dragged, by mouse, pen or finger. A press that does not move stays a click.

const LEAST_PX = 6;

/**
 * `lifted(cell)` is called as a drag begins, and `dropped(from, to)` with the cells at its ends; `to`
 * is missing off the board. Where that returns true, the piece stays there until it is redrawn.
 */
export function allowDragging(board, { lifted, dropped }) {
  let drag; // {cell, x, y, piece}; it has a piece once it has begun
  let dragged = false; // whether the click that follows is only a drag's end
  const cellAt = ({ clientX, clientY }) =>
    document.elementsFromPoint(clientX, clientY).find((each) => each.matches(".cell"));
  const shift = (x, y) => drag.piece.style.setProperty("translate", `${x}px ${y}px`);

  board.addEventListener("pointerdown", ({ target, button, isPrimary, clientX: x, clientY: y }) => {
    if (!isPrimary) return;
    const cell = target.closest(".cell:is(.movable, .selected)");
    [drag, dragged] = [cell && button === 0 ? { cell, x, y } : undefined, false];
  });
  board.addEventListener("pointermove", ({ clientX, clientY, pointerId, isPrimary, buttons }) => {
    if (!drag || !isPrimary || !buttons) return;
    if (!drag.piece) {
      if (Math.hypot(clientX - drag.x, clientY - drag.y) < LEAST_PX) return;
      lifted(drag.cell);
      drag.piece = drag.cell.lastElementChild;
      if (!drag.piece) return;
      drag.cell.setPointerCapture(pointerId);
      drag.piece.classList.add("dragged");
    }
    const { x, y, width, height } = drag.cell.getBoundingClientRect();
    shift(clientX - x - width / 2, clientY - y - height / 2);
  });
  const end = (event) => {
    if (!event.isPrimary) return;
    if (drag?.piece) {
      const [from, to] = [drag.cell, event.type === "pointerup" ? cellAt(event) : undefined];
      drag.piece.classList.remove("dragged");
      if (dropped(from, to)) shift(to.offsetLeft - from.offsetLeft, to.offsetTop - from.offsetTop);
      else drag.piece.style.removeProperty("translate");
      dragged = true;
    }
    drag = undefined;
  };
  board.addEventListener("pointerup", end);
  board.addEventListener("pointercancel", end);
  const swallow = (event) => dragged && event.detail && event.stopPropagation();
  board.addEventListener("click", swallow, { capture: true });
}
