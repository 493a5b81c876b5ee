// What Play and Watch share: a match on a board, where it starts, and the model in use.

import { leaveAddress } from "../address.js";
import { call, Problem } from "../api.js";
import { Board } from "../board/board.js";
import { find, offer, onPress, say } from "../dom.js";
import { LatestRequest } from "../requests.js";
import { capital, versionName } from "../words.js";
import { aimedAt, Match, newSeed } from "./match.js";

export class Table {
  match;
  seed;
  #section;
  #controls;
  #view;
  #listing;
  #discarded = []; // {match, seed, side, given}: each was left for one with `given` moves made

  /**
   * The `view` may have a `Board`'s handlers, and `hasMoved(since)`, where not every move is the
   * user's. Its `render()` is called after each change, its `halt()` when the match is to be left,
   * and its `arrive(match, fresh)` with each that is begun; a `fresh` one is not yet anyone's game.
   */
  constructor(section, view) {
    [this.#section, this.#controls, this.#view] = [section, find("form", section).elements, view];
    this.board = new Board(find(".board", section), view);
    this.request = new LatestRequest(() => this.match && view.render());
    const { start, restart } = this.#controls;
    start.addEventListener("change", () => this.begin({ state: start.value }));
    onPress(restart, () => this.begin({ state: this.match.start }));
  }

  /** The version or alias that was chosen; undefined for the active one. */
  get model() {
    return this.#controls.model.value || undefined;
  }

  /** The fields that choose who answers. During a rollout, the seed keeps a game with one version. */
  get engine() {
    return { model: this.model, seed: this.seed };
  }

  /** Opens an address's position. If that is invalid, it says so and shows the opening. */
  open(game, { model = "", goal, ...position }) {
    this.#offerModels(game, model);
    [this.match, this.#discarded] = [undefined, []];
    this.board.flipped = false;
    this.#section.classList.add("loading");
    const arrive = (match) => {
      this.#section.classList.remove("loading");
      this.#arrive(match, !match.played.length && match.start === game.opening);
    };
    const load = async (signal) => {
      try {
        arrive(await Match.fromAddress(aimedAt(game, goal), position, signal));
      } catch (problem) {
        if (!(problem instanceof Problem) || problem.passing) throw problem;
        arrive(await Match.open(game, {}, signal));
        throw new Problem({ ...problem, detail: `This address is faulty. ${problem.detail}` });
      }
    };
    this.request.run(load, { vital: true });
  }

  close() {
    this.#view.halt();
    this.request.cancel();
    this.#listing.abort();
  }

  /** Begins anew, from what `Match.open` takes. */
  begin(position) {
    const { game } = this.match;
    this.beginWith((signal) => Match.open(game, position, signal));
  }

  /** Begins the match that `make(signal)` gives. `prepare(match)` is called just before. */
  beginWith(make, prepare = () => {}) {
    this.request.run(async (signal) => {
      this.#view.halt();
      this.#view.render();
      const begun = await make(signal);
      this.#discardFor(begun);
      prepare(begun);
      this.#arrive(begun, !begun.played.length || Boolean(begun.last));
    });
  }

  /** Whether a game was left for this one, and the user has made no move since. */
  get justBegun() {
    const latest = this.#discarded.at(-1);
    return Boolean(latest) && !this.#hasMovedSince(latest.given);
  }

  /** Goes back to the game that was left for this one. */
  bringBack() {
    const { match, seed, side } = this.#discarded.pop();
    this.seed = seed;
    if (side) this.#controls.side.value = side;
    this.#view.arrive(match.with({}), false);
  }

  show(match) {
    this.match = match;
    this.board.showPosition(match.game, match.position, match.last);
    this.board.sketch();
    this.#view.render();
  }

  /** Writes the heading beside the board, and the line under it. */
  announce(heading, line) {
    say(find(".standing h2", this.#section), heading);
    say(find(".standing p", this.#section), line);
  }

  /** Updates "Start from" to the match's start, unless a request is in progress. */
  showStart() {
    if (this.request.busy) return;
    const { game, start } = this.match;
    const known = new Map([[game.opening, "Opening"]]);
    for (const { state, name } of game.puzzles) known.set(state, capital(name));
    if (!known.has(start)) known.set(start, "Your position");
    offer(this.#controls.start, [...known], start);
  }

  #hasMovedSince(moves) {
    return this.#view.hasMoved?.(moves) ?? this.match.history.length > moves;
  }

  /** Saves the present game for Undo and Back, unless it is the same start with no move made. */
  #discardFor(begun) {
    const { match, seed } = this;
    const given = begun.last ? 1 : 0; // a random first move; a pasted game's are the user's own
    const sameStart = match.start === begun.start;
    if (sameStart && this.justBegun) this.#discarded.at(-1).given = given;
    else if (!sameStart || this.#hasMovedSince(0)) {
      this.#discarded.push({ match, seed, side: this.#controls.side?.value, given });
      leaveAddress();
    }
  }

  #arrive(match, fresh) {
    this.seed = newSeed();
    this.#view.arrive(match, fresh);
  }

  /** Fills the list of models. Play does not wait for it, since the registry may be down. */
  async #offerModels(game, chosen) {
    const select = this.#controls.model;
    const choices = new Map([["", "Active"]]);
    if (chosen) choices.set(chosen, chosen);
    offer(select, [...choices], chosen);
    this.#listing = new AbortController();
    const { signal } = this.#listing;
    try {
      const listing = await call("GET", `models/${game.game}`, { signal, quiet: true });
      for (const [alias, version] of Object.entries(listing.aliases)) {
        if (alias === "active") choices.set("", `Active (v${version})`);
        else choices.set(alias, `${alias} (v${version})`);
      }
      for (const record of listing.versions) choices.set(`${record.version}`, versionName(record));
      offer(select, [...choices], select.value);
    } catch (problem) {
      if (!signal.aborted)
        select.add(Object.assign(new Option(problem.message), { disabled: true }));
    }
  }
}
