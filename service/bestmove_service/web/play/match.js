// A game as the page keeps it: where it started, and the moves since. The server knows the rules,
// and says what `position` they lead to. A match never changes; a move gives a new one.

import { call } from "../api.js";
import { scoreOf } from "./record.js";

const CLAIMS = ["repetition", "no_progress"]; // draws that the players may not have claimed
const REVIEW_SECONDS = 40; // the service gives it 30

export class Match {
  game;
  start;
  played; // the moves, each with its `player`
  position;
  last; // the move that has just led here, for the board to animate
  result; // the winner or "draw", where the game ended before the rules ended it
  resigned; // whether it did so on this page

  constructor(parts) {
    Object.assign(this, parts);
  }

  /** Opens a match from a `state` and a `history`, each in any form that the API reads. */
  static async open(game, { state, history, player }, signal) {
    const body = { ...fields(game, state, history), player };
    const { start, played, result, ...position } = await call("POST", "replay", { body, signal });
    return new Match({ game, start, played, position }).endedBy(result);
  }

  /** Opens a match from the fields of the page's address. */
  static async fromAddress(game, { state, history, player, result, resigned }, signal) {
    const match = await Match.open(
      game,
      { state, history: readList(history ?? ""), player },
      signal,
    );
    return match.endedBy(result, Boolean(resigned));
  }

  get history() {
    return this.played.map(({ name }) => name);
  }

  /** The winner, "draw", or how a puzzle ended; nothing while the game goes on. */
  get outcome() {
    return this.result ?? this.position.outcome;
  }

  /** The request's fields that mean this position. */
  get fields() {
    return fields(this.game, this.start, this.history);
  }

  /** The fields of the page's address that mean this match. */
  get address() {
    return { ...this.fields, result: this.result, resigned: this.resigned && "yes" };
  }

  with(changes) {
    return new Match({ ...this, last: undefined, ...changes });
  }

  /** The same match with a result, unless it is none, or the rules have given theirs. */
  endedBy(result, resigned = false) {
    const { game, position } = this;
    const open = !position.done || CLAIMS.includes(position.ending);
    const counts = game.players.length && open && [...game.players, "draw"].includes(result);
    return this.with(counts ? { result, resigned } : { result: undefined, resigned: false });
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
    // Only a record can tell the service who lost a game that the rules did not end.
    const actions = this.played.map(({ action }) => action);
    const told = this.result && { history: `[Result "${scoreOf(this)}"]\n${actions.join(", ")}` };
    const body = { ...this.fields, ...told, ...options };
    return call("POST", "review", { body, signal, seconds: REVIEW_SECONDS });
  }

  /** The same match, as it stood after so many moves. */
  async backTo(moves, signal) {
    const earlier = this.with({ played: this.played.slice(0, moves) }).endedBy(undefined);
    const position = await call("POST", "valid-actions", { body: earlier.fields, signal });
    return earlier.with({ position });
  }

  after(move, position) {
    const { action, name, from, to } = this.moveFor(move.action);
    const played = [...this.played, { action, name, from, to, player: this.position.player }];
    return this.with({ played, position, last: move });
  }

  async undo(signal) {
    const earlier = await this.backTo(this.played.length - 1, signal);
    const undone = earlier.position.moves.find(({ name }) => name === this.played.at(-1).name);
    return earlier.with({
      last: { from: undone?.to, via: undone?.via?.toReversed(), to: undone?.from },
    });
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
  history: history?.length ? history : undefined,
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
