// Lets the user put pieces anywhere. Whether that is a position is for the server to say.

import { lookOf, markName } from "../board/looks.js";
import { find, offer, onPress, onSubmit } from "../dom.js";
import { capital } from "../words.js";

export class SetUp {
  #form = find("#setting-up");
  #table;
  #marks; // while a position is being set up

  /** `cancelled` is called when the user gives up. */
  constructor(table, cancelled) {
    this.#table = table;
    const { clear, cancel, player, pasted } = this.#form.elements;
    onPress(clear, () => this.#draw(this.#marks.map(() => this.#kinds.find((mark) => !mark))));
    onPress(cancel, () => {
      table.request.cancel();
      cancelled();
    });
    onSubmit(this.#form, () => {
      const { game, position } = table.match;
      const state = lookOf(game).write?.(this.#marks, player.value, position) ?? this.#marks;
      const drawn = { state, player: player.value || undefined };
      table.begin(pasted.value.trim() ? { state: pasted.value } : drawn);
    });
  }

  get active() {
    return Boolean(this.#marks);
  }

  get #kinds() {
    return this.#table.match.game.marks;
  }

  begin() {
    const { game, position } = this.#table.match;
    const sides = game.players.map((side) => [side, capital(side)]);
    // Where pieces are only ever put down, their counts tell whose turn it is.
    const left = lookOf(game).near ? [] : [["", "Whoever's turn it is"]];
    const { mark, player, pasted } = this.#form.elements;
    offer(player, [...left, ...sides]);
    const kinds = this.#kinds.map((kind, index) => [index, capital(markName(game, kind))]);
    offer(mark, [["", "Each in turn"], ...kinds]);
    pasted.value = "";
    this.#form.hidden = false;
    this.#draw(position.board);
  }

  end() {
    this.#marks = undefined;
    this.#form.hidden = true;
  }

  press(index) {
    const next = (this.#kinds.indexOf(this.#marks[index]) + 1) % this.#kinds.length;
    this.#draw(this.#marks.with(index, this.#kinds[this.#form.elements.mark.value || next]));
  }

  #draw(marks) {
    const { board, request, match } = this.#table;
    request.cancel();
    this.#marks = marks;
    this.#table.announce("Set up a position", "Press a cell to change what is on it.");
    board.show(match.game, marks);
    board.annotate(() => ({ open: true }));
    board.sketch();
  }
}
