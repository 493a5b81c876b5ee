// Lets the user put pieces anywhere, or paste a position or a game. The server says if it is one.

import { addressOf } from "../address.js";
import { Problem } from "../api.js";
import { lookOf, markName } from "../board/looks.js";
import { games } from "../catalogue.js";
import { find, offer, onPress, onSubmit } from "../dom.js";
import { capital, count } from "../words.js";
import { Match } from "./match.js";

export const BOTH = "both"; // the seat of a user who plays both sides

export class SetUp {
  #form = find("#setting-up");
  #table;
  #changed;
  #marks; // while a position is being set up

  /** `changed()` is called after each edit, `left()` to go back, and `seat(side)` before play. */
  constructor(table, { changed, left, seat }) {
    [this.#table, this.#changed] = [table, changed];
    const { clear, cancel, you } = this.#form.elements;
    onPress(clear, () => this.#edit(this.#marks.map(() => this.#kinds.find((mark) => !mark))));
    onPress(cancel, () => {
      table.request.cancel();
      left();
    });
    onSubmit(this.#form, () =>
      table.beginWith(
        (signal) => this.#read(signal).catch((problem) => this.#elsewhere(problem, signal)),
        ({ position, outcome }) => {
          seat(you.value || (outcome ? BOTH : position.player)); // a finished game may be anyone's
          table.board.reveal();
        },
      ),
    );
    this.#form.addEventListener("input", () => {
      table.request.cancel(); // which also removes any notice about the form
      changed();
    });
  }

  get active() {
    return Boolean(this.#marks);
  }

  /** The set-up's fields for the page's address, from which `begin` restores it. */
  get fields() {
    if (!this.active) return {};
    const { player, you, pasted, record } = this.#form.elements;
    const setup = this.#marks.map((mark) => this.#kinds.indexOf(mark).toString(36)).join("");
    return {
      setup,
      turn: player.value,
      you: you.value,
      pasted: pasted.value,
      record: record.value,
    };
  }

  get #kinds() {
    return this.#table.match.game.marks;
  }

  /** Opens the form, with any `kept` fields. `seats` are the choices of "You play". */
  begin(seats, kept = {}) {
    const { game, position } = this.#table.match;
    const { mark, player, you, pasted, record } = this.#form.elements;
    const sides = game.players.map((side) => [side, capital(side)]);
    // Where pieces are only ever put down, their counts tell whose turn it is.
    const turn = lookOf(game).turn?.(position.state) ?? "";
    offer(player, turn ? sides : [["", "Whoever's turn it is"], ...sides], kept.turn ?? turn);
    offer(you, [["", "The side to move"], ...seats], kept.you);
    const kinds = this.#kinds.map((kind, index) => [index, capital(markName(game, kind))]);
    offer(mark, [["", "Each in turn"], ...kinds]);
    for (const select of [player, you]) select.selectedIndex = Math.max(0, select.selectedIndex);
    [pasted.value, record.value, this.#form.hidden] = [kept.pasted ?? "", kept.record ?? "", false];
    const marks = [...(kept.setup ?? "")].map((digit) => this.#kinds[Number.parseInt(digit, 36)]);
    const whole = marks.length === position.board.length && !marks.includes(undefined);
    this.#draw(whole ? marks : position.board);
  }

  end() {
    this.#marks = undefined;
    this.#form.hidden = true;
  }

  press(index) {
    const next = (this.#kinds.indexOf(this.#marks[index]) + 1) % this.#kinds.length;
    this.#edit(this.#marks.with(index, this.#kinds[this.#form.elements.mark.value || next]));
  }

  /** Draws an edited board, and clears any pasted text, which would be played in its place. */
  #edit(marks) {
    for (const name of ["pasted", "record"]) this.#form.elements[name].value = "";
    this.#draw(marks);
  }

  #draw(marks) {
    const { board, request, match } = this.#table;
    request.cancel();
    this.#marks = marks;
    this.#table.announce("Set up a position", "Press a cell to change what is on it.");
    board.show(match.game, marks);
    board.annotate(() => ({ open: true }));
    board.sketch();
    this.#changed();
  }

  async #read(signal) {
    const { game } = this.#table.match;
    const { pasted, record, player } = this.#form.elements;
    const state = pasted.value.trim() ? pasted.value : undefined;
    if (record.value.trim()) return this.#readGame(state, record.value, signal);
    if (state) {
      const bare = lookOf(game).lacksTurn?.(state);
      return Match.open(game, { state, player: bare ? player.value : undefined }, signal);
    }
    try {
      return await Match.open(game, this.#drawn(), signal);
    } catch (problem) {
      if (problem.code !== "invalid_state") throw problem;
      // Keep the first sentence. The rest is advice on writing a state, and nobody wrote this one.
      const [cause] = problem.detail.split(/(?<=[.?]) /);
      throw new Problem({ ...problem, detail: lookOf(game).plainly?.(cause) ?? cause });
    }
  }

  async #readGame(state, text, signal) {
    const { game } = this.#table.match;
    const match = await Match.open(game, { state, history: text }, signal).catch((problem) => {
      const [, played, cause] = problem.detail?.match(/^history\[(\d+)\]: (.*?\.) [A-Z]/s) ?? [];
      if (!cause) throw problem;
      const detail = Number(played)
        ? `After ${count(Number(played), "move")}: ${cause}`
        : `${cause} A position goes in the field above.`;
      throw new Problem({ ...problem, detail });
    });
    if (match.history.length || match.start !== game.opening) return match;
    throw new Problem({ status: 422, code: "invalid_request", detail: "This text has no moves." });
  }

  /** Throws the problem, or if what was pasted is of another game, one with a link to that. */
  async #elsewhere(problem, signal) {
    const { pasted, record } = this.#form.elements;
    const [state, history] = [pasted, record].map(({ value }) => value.trim() || undefined);
    const resembled = (game) =>
      game.game !== this.#table.match.game.game && lookOf(game).resembles?.(history ?? state ?? "");
    for (const game of problem.status === 422 ? games.filter(resembled) : []) {
      const match = await Match.open(game, { state, history }, signal).catch(() => {});
      if (!match) continue;
      const side = match.outcome ? BOTH : match.position.player;
      const link = {
        text: `Open it in ${game.title}`,
        href: addressOf("play", { ...match.address, side }),
      };
      const detail = `That is ${history ? "a game" : "a position"} of ${game.title}.`;
      throw new Problem({ ...problem, detail, link });
    }
    throw problem;
  }

  /** The drawn position. The side to move stays, unless the user or the pieces say otherwise. */
  #drawn() {
    const { game, position } = this.#table.match;
    const counted = (board, kind) => board.filter((mark) => mark === kind).length;
    const gains = this.#kinds
      .filter(Boolean)
      .map((kind) => counted(this.#marks, kind) - counted(position.board, kind));
    const even = gains.every((gain) => gain === gains[0]);
    const player = this.#form.elements.player.value || (even && position.player) || undefined;
    const same = this.#marks.every((mark, at) => mark === position.board[at]);
    if (same && player === position.player) return { state: position.state };
    return { state: lookOf(game).write?.(this.#marks, player, position) ?? this.#marks, player };
  }
}
