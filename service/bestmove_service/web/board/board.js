// A board of buttons, one for each cell. It knows no rules: it is told what may be pressed.

import { enable, fill, find, html, svg } from "../dom.js";
import { allowDragging } from "./dragging.js";
import { layOut } from "./layout.js";
import { lookOf, markName } from "./looks.js";
import { lift, place } from "./pieces.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Board {
  #element;
  #pressed;
  #game;
  #turned;
  #layout;
  #overlay;
  #cells = [];
  #marks = [];
  #droppedOn; // the cell that a piece was dragged to, which it need not slide to again
  #pointed = false; // whether the focus came by a click, so that left and right step through moves
  #walked; // {cell, x}: where the arrow keys last went, and the column that they keep to

  /**
   * `pressed` gets a pressed cell's index, even if disabled: a queued press may become legal. A
   * drag calls `lifted(from)` and then `dropped(from, to)`, which says whether it may move so.
   */
  constructor(element, { pressed = () => {}, lifted, dropped }) {
    this.#element = element;
    this.#pressed = pressed;
    element.role = "group";
    element.addEventListener("keydown", (event) => this.#walk(event));
    element.addEventListener("pointerdown", () => {
      this.#pointed = true;
    });
    element.addEventListener("focusout", ({ relatedTarget }) => {
      this.#pointed &&= element.contains(relatedTarget);
    });
    const index = (cell) => this.#cells.indexOf(cell);
    allowDragging(element, {
      lifted: (cell) => lifted(index(cell)),
      dropped: (from, to) => {
        this.#droppedOn = to;
        return dropped(index(from), index(to));
      },
    });
  }

  /** The side from which the board is seen, if any. It takes effect at the next `show`. */
  side;
  /** Whether it is seen from the other side instead. */
  flipped = false;

  /** Sets the pieces. `move` tells which one went `from` a cell, `via` others, `to` the last. */
  show(game, marks, move = {}) {
    if (!game.cells.length) return;
    const { near, figure } = lookOf(game);
    const far = game.players.includes(this.side) && this.side !== near;
    const turned = Boolean(near) && far !== this.flipped;
    if (game !== this.#game || turned !== this.#turned) this.#build(game, turned);
    const route = [move.from, ...(move.via ?? [])].map((at) => this.#cells[at]).filter(Boolean);
    for (const [index, cell] of this.#cells.entries()) {
      if (marks[index] === this.#marks[index]) continue;
      const way = index === move.to ? route : [];
      lift(cell, index === move.from);
      place(cell, marks[index], index === move.to && cell === this.#droppedOn ? null : way, figure);
    }
    if (move.to !== undefined) this.#droppedOn = undefined;
    this.#marks = [...marks];
  }

  /** Puts back a piece that was dropped for a move which has not come about. */
  settle() {
    for (const piece of this.#element.querySelectorAll(".cell .piece:not(.dragged)")) {
      piece.style.removeProperty("translate");
    }
  }

  /** Offers `choices`, each a `label`, a `mark` and a `pick()`, in a column from a cell inwards. */
  ask(index, question, choices) {
    const { left, top, width, height } = this.#layout.box(index);
    const upwards = Number.parseFloat(top) > 50;
    const picture = (mark) =>
      html("span", { class: "piece" }, lookOf(this.#game).figure(mark, svg));
    const buttons = choices.map(({ label, mark, pick }) =>
      html("button", { type: "button", "aria-label": label, click: pick }, picture(mark)),
    );
    const group = html("div", { class: "asked", role: "group", "aria-label": question }, buttons);
    const edge = upwards
      ? { bottom: `calc(100% - ${top} - ${height})`, flexDirection: "column-reverse" }
      : { top };
    Object.assign(group.style, { left, width, ...edge });
    this.#element.append(group);
    buttons[0].focus({ preventScroll: true });
  }

  stopAsking() {
    const group = find(".asked", this.#element);
    const focused = group?.contains(document.activeElement);
    group?.remove();
    if (focused) this.focus();
  }

  /** Shows a position, which in a game with no cells is a `picture` in text. */
  showPosition(game, { board, picture }, move) {
    this.show(game, board, move);
    if (game.cells.length) return;
    [this.#game, this.#cells, this.#overlay] = [game, [], undefined];
    this.#element.ariaLabel = `${game.title} position`;
    this.#element.dataset.surface = "text";
    this.#element.style.removeProperty("--ratio");
    fill(this.#element, html("pre", { tabindex: 0 }, picture));
  }

  /**
   * `describe(index)` tells of each cell whether it is `open` to a press, or is `also` a way to
   * press another; its `looks` in the game's looks.css; and `notes` for its accessible name.
   */
  annotate(describe) {
    const described = this.#cells.map((_, index) => describe(index));
    const entrance = described.some(({ open }) => open) ? -1 : 0; // Tab must still find the board
    for (const [index, cell] of this.#cells.entries()) {
      const { open = false, also = false, looks = [], notes = [] } = described[index];
      const goal = this.#game.goals.length === 1 && this.#game.goals[0] === index && "goal";
      const name = [
        this.#game.cells[index].name,
        markName(this.#game, this.#marks[index]),
        ...notes,
      ];
      cell.ariaLabel = name.filter(Boolean).join(", ");
      cell.className = ["cell", goal, ...looks].filter(Boolean).join(" ");
      cell.tabIndex = open || index === entrance ? 0 : -1;
      enable(cell, open || also);
    }
  }

  /** Draws the shapes that `draw(places)` returns over the pieces. */
  sketch(draw = () => []) {
    if (this.#overlay) fill(this.#overlay, draw(this.#layout.places));
  }

  focus() {
    this.#cells.find((cell) => cell.tabIndex === 0)?.focus({ preventScroll: true });
  }

  reveal() {
    this.#element.scrollIntoView({ block: "nearest" });
  }

  #build(game, turned) {
    const layout = layOut(game, turned);
    this.#turned = turned;
    this.#cells = game.cells.map(({ name, row, column }, index) => {
      const shade = (row + column) % 2 ? "dark" : "light";
      const cell = html("button", { type: "button", "data-name": name, "data-shade": shade });
      Object.assign(cell.style, layout.box(index));
      cell.addEventListener("click", () => this.#pressed(index));
      return cell;
    });
    [this.#game, this.#layout, this.#marks, this.#overlay] = [game, layout, [], layout.canvas()];
    this.#element.ariaLabel = `${game.title} board`;
    this.#element.dataset.surface = layout.surface;
    this.#element.style.setProperty("--ratio", layout.ratio);
    fill(this.#element, layout.canvas(layout.backdrop), this.#cells, this.#overlay);
  }

  /** An arrow key goes along the row, or to the next row, to the cell that is most in line. */
  #walk(event) {
    this.#pointed &&= ["ArrowLeft", "ArrowRight"].includes(event.key);
    if (this.#pointed) return;
    const here = this.#layout?.places[this.#cells.indexOf(event.target)];
    if (!here || !Object.hasOwn(ARROWS, event.key) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [right, down] = ARROWS[event.key];
    const column = down && this.#walked?.cell === event.target ? this.#walked.x : here.x;
    const costs = this.#layout.places.map(({ x, y }) => {
      const ahead = (x - here.x) * right + (y - here.y) * down;
      const cost = down ? 100 * ahead + Math.abs(x - column) : ahead + 2 * Math.abs(y - here.y);
      return ahead > 0.1 ? cost : Number.POSITIVE_INFINITY;
    });
    const least = Math.min(...costs);
    if (!Number.isFinite(least)) return;
    const cell = this.#cells[costs.indexOf(least)];
    this.#walked = down ? { cell, x: column } : undefined;
    cell.focus();
  }
}
