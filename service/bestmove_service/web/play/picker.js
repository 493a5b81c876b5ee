// Turns presses on the board into a move: a piece, each hop if the user likes, and where it ends.

import { lookOf, markName } from "../board/looks.js";
import { fill, find, html, svg } from "../dom.js";

const stops = ({ from, via = [], to }) => (from === undefined ? [to] : [from, ...via, to]);
const along = (moves, route) =>
  moves.filter((move) => route.every((cell, at) => stops(move)[at] === cell));

export class Picker {
  /** A note on the latest press, where the board does not show its effect. */
  remark = "";
  #route = []; // the cells that have been pressed for this move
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

  /** Clears the move in progress, without redrawing the board. */
  forget() {
    [this.#route, this.remark] = [[], ""];
    fill(find("#choice"));
  }

  /** Cancels the move in progress, and puts its piece back. */
  cancel() {
    if (find("#choice :focus")) this.#table.board.focus();
    this.#go([]);
  }

  press(moves, index) {
    const route = this.#route;
    const further = along(moves, [...route, index]);
    const arrived = further.filter((move) => stops(move).length === route.length + 1);
    const ending = this.begun ? along(moves, route).filter(({ to }) => to === index) : [];
    const meant = further.length ? arrived : ending;
    if (meant.length) return this.#choose(meant);
    if (further.length) return this.#go([...route, index]);
    if (index === route.at(-1)) return this.#go([]);
    if (along(moves, [index]).length) return this.#go([index]);
    this.#go(route);
    this.remark ||= moves.length ? this.#excuse(moves, index) : "";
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
    const buttons = names.map((name) =>
      html("button", { type: "button", click: click(name) }, name),
    );
    if (names.join() !== place.dataset.offered) fill(place, buttons);
    place.dataset.offered = names.join();
  }

  /** Shows the piece at the end of `route`. What it has jumped stays until the move is whole. */
  #go(route) {
    const { game, position } = this.#table.match;
    const [from, to] = [this.#route.at(-1), route.at(-1)];
    const moved = () => position.board.with(route[0], null).with(to, position.board[route[0]]);
    const hopped = route.length > this.#route.length ? { from, to } : {};
    this.forget();
    this.#route = route;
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
    const { question = "Which way?", choices, figure, surface } = lookOf(game);
    const picture = (mark) =>
      html(
        "span",
        { "data-surface": surface },
        html("span", { class: "piece" }, figure(mark, svg)),
      );
    const offered = choices?.(moves, position.player) ?? moves.map((move) => ({ move }));
    const buttons = offered.map(({ move, mark, label = move.name }) =>
      html("button", { type: "button", click: () => play(move) }, mark && picture(mark), label),
    );
    fill(find("#choice"), html("p", {}, question), buttons);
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
