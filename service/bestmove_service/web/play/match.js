// A game as the page keeps it: where it started, and the moves since. The server knows the rules,
// and says what `position` they lead to. A match never changes; a move gives a new one.

import { call } from "../api.js";

const REVIEW_SECONDS = 40; // the service gives it 30

export class Match {
  /** `last` is the move that led here, for the board to animate. */
  constructor(game, start, history, position, last) {
    Object.assign(this, { game, start, history, position, last });
  }

  /** Opens a match from a `state`, in any form that the API reads, and the moves since. */
  static async open(game, { state = game.opening, history = [], player }, signal) {
    const body = { ...fields(game, state, history), player };
    const position = await call("POST", "valid-actions", { body, signal });
    return new Match(game, history.length ? state : position.state, history, position);
  }

  /** Opens a match from PGN, PDN or other move text, which a review with no search parses. */
  static async fromText(game, { state, text, seed }, signal) {
    const body = { ...fields(game, state, []), history: text, budget: 0, seed };
    const { start, moves } = await call("POST", "review", { body, signal });
    return Match.open(game, { state: start, history: moves.map(({ name }) => name) }, signal);
  }

  /** Opens a match from the fields of the page's address. */
  static async fromAddress(game, { state, history, player }, signal) {
    // A canonical state says whose turn it is, so later requests need no `player`.
    const start = player ? (await Match.open(game, { state, player }, signal)).start : state;
    return Match.open(game, { state: start, history: readList(history ?? "") }, signal);
  }

  /** The request's fields that mean this position. The address holds the same. */
  get fields() {
    return fields(this.game, this.start, this.history);
  }

  async play(move, signal) {
    const body = { ...this.fields, action: move.name };
    return this.after(move, await call("POST", "step", { body, signal }));
  }

  /** Asks /best-move about this position, with any further fields in `options`. */
  ask(options, signal, quiet) {
    return call("POST", "best-move", { body: { ...this.fields, ...options }, signal, quiet });
  }

  review(options, signal) {
    const body = { ...this.fields, ...options };
    return call("POST", "review", { body, signal, seconds: REVIEW_SECONDS });
  }

  /** The same match, as it stood after so many moves. */
  backTo(moves, signal) {
    const history = this.history.slice(0, moves);
    return Match.open(this.game, { state: this.start, history }, signal);
  }

  after(move, position) {
    return new Match(this.game, this.start, [...this.history, move.name], position, move);
  }

  async undo(signal) {
    const earlier = await this.backTo(this.history.length - 1, signal);
    const undone = earlier.position.moves.find(({ name }) => name === this.history.at(-1));
    earlier.last = { from: undone?.to, via: undone?.via?.toReversed(), to: undone?.from };
    return earlier;
  }

  moveFor(action) {
    return this.position.moves.find((move) => move.action === action);
  }
}

function readList(text) {
  try {
    if (text.startsWith("[")) return JSON.parse(text).map(String);
  } catch {
    // The service names what is wrong with it.
  }
  return text.split(",").filter(Boolean);
}

const fields = (game, state, history) => ({
  game: game.game,
  goal: game.goal,
  state: state === game.opening ? undefined : state,
  history: history.length ? history : undefined,
});

/** The same solitaire board, played to the hole with this name, to `any`, or else to its own. */
export function aimedAt(game, name) {
  const [usual, goal] = [game.usual ?? game, name?.trim().toLowerCase()];
  if (!goal) return usual;
  const holes = usual.cells.map((_, index) => index);
  const goals = holes.filter((index) => ["any", usual.cells[index].name].includes(goal));
  return { ...usual, usual, goal, goals };
}

/** A seed for one game, so that the engine does not play each alike. */
export const newSeed = () => Math.floor(Math.random() * 1e6);
