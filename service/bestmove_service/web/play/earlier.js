// Shows a position from earlier in the game, which stays as it is.

import { LatestRequest } from "../requests.js";

export class Earlier {
  match; // as it stood then, while one is shown
  #plies; // how many moves it has, or will have once it has come
  #table;
  #changed;
  #request = new LatestRequest();

  constructor(table, changed) {
    [this.#table, this.#changed] = [table, changed];
  }

  /** Shows the position after so many moves. After all of them, it is the game's own again. */
  show(plies) {
    const { match, board } = this.#table;
    const draw = (shown) => {
      board.showPosition(match.game, shown.position);
      board.sketch();
      this.#changed();
    };
    if (plies >= match.played.length) {
      this.end();
      return draw(match);
    }
    this.#plies = Math.max(plies, 0);
    this.#request.run(async (signal) => {
      this.match = await match.backTo(this.#plies, signal);
      draw(this.match);
    });
  }

  step(plies) {
    const { length } = this.#table.match.played;
    if (length) this.show((this.#plies ?? length) + plies);
  }

  end() {
    this.#request.cancel();
    this.match = this.#plies = undefined;
  }
}
