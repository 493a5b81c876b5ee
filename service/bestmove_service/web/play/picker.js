// Turns presses on the board into a move: a piece, each hop if the user likes, and where it ends.

import { lookOf, markName } from "../board/looks.js";
import { button, fill, find, html, redraw } from "../dom.js";

const DOUBLE_TAP_MS = 400;

const stops = ({ from, via = [], to }) => (from === undefined ? [to] : [from, ...via, to]);
const along = (moves, route) =>
  moves.filter((move) => route.every((cell, at) => stops(move)[at] === cell));

export class Picker {
  /** A note on the latest press, where the board does not show its effect. */
  remark = "";
  #route = []; // the cells that have been pressed for this move
  #pickedAt = 0; // when the latest of them was
  #asking = false;
  #table;
  #play;

  /** `play` is called with the move that the presses come to. */
  constructor(table, play) {
    [this.#table, this.#play] = [table, play];
    find("#choice").addEventListener("click", () => table.board.focus());
  }

  get begun() {
    return this.#route.length > 0;
  }

  /** Whether it waits for the user to choose among moves that join the same cells. */
  get asking() {
    return this.#asking;
  }

  /** Clears the move in progress, without redrawing the board. */
  forget() {
    [this.#route, this.remark, this.#asking] = [[], "", false];
    this.#table.board.stopAsking();
    fill(find("#choice"));
  }

  /** Cancels the move in progress, and puts its piece back. */
  cancel() {
    if (find("#choice :focus")) this.#table.board.focus();
    this.#go([]);
  }

  press(moves, pressed) {
    const [route, index] = [this.#route, this.#meant(moves, pressed)];
    const further = along(moves, [...route, index]);
    const arrived = further.filter((move) => stops(move).length === route.length + 1);
    const ending = this.begun ? along(moves, route).filter(({ to }) => to === index) : [];
    const meant = further.length ? arrived : ending;
    if (meant.length) return this.#choose(meant);
    if (further.length) return this.#go([...route, index]);
    if (index === route.at(-1)) {
      return performance.now() - this.#pickedAt < DOUBLE_TAP_MS ? undefined : this.#go([]);
    }
    if (along(moves, [index]).length) return this.#go([index]);
    this.#go(route);
    this.remark ||= moves.length ? this.#excuse(moves, index) : "";
  }

  /** Selects a piece that is being dragged, unless it is selected. */
  lift(index) {
    if (index !== this.#route.at(-1) || this.#asking) this.#go([index]);
  }

  /** Ends a drag, and says whether the piece may go there. Dropped where it was, it stays selected. */
  drop(moves, from, to) {
    const arrives = to !== from && Boolean(this.role(moves, this.#meant(moves, to)).arriving);
    if (arrives) this.press(moves, to);
    else if (to !== from) this.#go([]);
    return arrives;
  }

  /** The cell that a press means: the king's square for its rook, or where a disc would fall. */
  #meant(moves, index) {
    const { game } = this.#table.match;
    const sameColumn = ({ to }) => game.cells[to]?.column === game.cells[index]?.column;
    const also = (move) => this.begun && lookOf(game).alsoTo?.(move) === index;
    return along(moves, this.#route).find(game.drops ? sameColumn : also)?.to ?? index;
  }

  /** A cell's role in the move in progress. `arriving` is a move that pressing it leads to. */
  role(moves, index) {
    const route = this.#route;
    const next = (move) => stops(move)[route.length] === index || move.to === index;
    const placing = ({ from }) => this.begun || from === undefined;
    return {
      selected: index === route.at(-1),
      movable: route.length < 2 && moves.some(({ from }) => from === index),
      arriving: along(moves, route).filter(placing).find(next),
      also: this.#meant(moves, index) !== index,
    };
  }

  /** Shows a button for each move that goes to no cell, such as a pass. `legal()` lists moves. */
  offerUnplaced(legal) {
    const place = find("#other-moves");
    const names = legal()
      .filter(({ to }) => to === undefined)
      .map(({ name }) => name);
    const press = (name) => {
      const move = legal().find((each) => each.name === name);
      if (move) this.#play(move);
    };
    const click = (name) => () => this.#table.request.next(() => press(name));
    redraw(place, names, () => names.map((name) => button(name, click(name))));
  }

  /** Shows the piece at the end of `route`. What it has jumped stays until the move is whole. */
  #go(route) {
    const { game, position } = this.#table.match;
    const [from, to] = [this.#route.at(-1), route.at(-1)];
    const moved = () => position.board.with(route[0], null).with(to, position.board[route[0]]);
    const hopped = route.length > this.#route.length ? { from, to } : {};
    this.forget();
    [this.#route, this.#pickedAt] = [route, performance.now()];
    if (route.length > 1) this.remark = "The jump goes on. Press the piece to take it back.";
    this.#table.board.show(game, route.length > 1 ? moved() : position.board, hopped);
  }

  /** Plays the only one of `moves`, or asks which is meant if several join the same cells. */
  #choose(moves) {
    const hops = Math.max(0, this.#route.length - 1);
    const play = (move) => {
      const rest = hops ? { from: this.#route.at(-1), via: move.via.slice(hops) } : {};
      this.#play({ ...move, ...rest });
    };
    if (moves.length === 1) return play(moves[0]);
    const { game, position } = this.#table.match;
    const { question, choices } = lookOf(game);
    this.#asking = true;
    if (choices) {
      const offered = choices(moves, position.player).map((each) => ({
        ...each,
        pick: () => play(each.move),
      }));
      this.#table.board.stopAsking();
      return this.#table.board.ask(moves[0].to, question, offered);
    }
    const buttons = moves.map((move) => button(move.name, () => play(move)));
    fill(find("#choice"), html("p", {}, "Which way?"), buttons);
    buttons[0].focus();
  }

  #excuse(moves, index) {
    const { game, position } = this.#table.match;
    if (!markName(game, position.board[index]).startsWith(`${position.player} `)) return "";
    if (position.check?.length) return "Your king is in check, and that piece cannot help.";
    if (!moves.every(({ captured }) => captured?.length)) return "That piece has no move.";
    const takers = new Set(moves.map(({ from }) => game.cells[from].name));
    return `A capture is forced. Take with the piece on ${[...takers].join(" or ")}.`;
  }
}
