// Goes through a game's moves with the service's judgement of each, and shows the better one.

import { enable, fill, find, html, onPress } from "../dom.js";
import { LatestRequest } from "../requests.js";
import { capital, chance } from "../words.js";
import { sketchOf } from "./arrows.js";
import { drawGraph, FAULTS } from "./graph.js";
import { listMoves } from "./moves.js";
import { titleOf } from "./record.js";
import { highlights } from "./standing.js";

const RESULTS = { win: "wins by force", draw: "draws with best play", loss: "loses by force" };
const LINE_MOVES = 5;

export class Review {
  active = false;
  #form = find("#reviewing");
  #request = new LatestRequest(() => this.#ownUpToFailure());
  #table;
  #changed;
  #moves = []; // as they were judged
  #turningPoint;
  #wanted; // the index of the move to show
  #before; // the match as it stood before the move that is shown

  /** `changed()` is called at each step, `left()` to go back, and `resume(match)` to play on. */
  constructor(table, { changed, left, resume }) {
    [this.#table, this.#changed] = [table, changed];
    const { previous, next, fault, playOn, leave } = this.#form.elements;
    onPress(previous, () => this.step(-1));
    onPress(next, () => this.step(1));
    onPress(fault, () => this.#pick(this.#nextFault()));
    onPress(playOn, () => resume(this.#before));
    onPress(leave, left);
  }

  /** The review's fields for the page's address. */
  get fields() {
    return this.active ? { review: this.#wanted + 1 || "on" } : {};
  }

  /** Fetches the review, and shows the move that the address names, or else the turning point. */
  begin({ review } = {}) {
    const { match, engine, board } = this.#table;
    [this.active, this.#form.hidden] = [true, false];
    [this.#moves, this.#wanted, this.#before] = [[], Number(review) - 1, undefined];
    for (const part of ["#graph", "#reviewer"]) fill(find(part));
    listMoves(find("#judged"), match.with({ played: [] }));
    board.annotate((index) => ({ looks: highlights(match, index) }));
    board.sketch();
    this.#offer();
    const judge = async (signal) => {
      this.#table.announce("Review", "Looking through the game…");
      const { moves, turning_point, truncated } = await match.review(engine, signal);
      [this.#moves, this.#turningPoint] = [moves, turning_point];
      const lines = [...tally(match.game, moves), truncated && "Some moves had too little time."];
      fill(
        find("#reviewer"),
        lines.map((line) => line && html("p", {}, line)),
      );
      this.#show(moves[this.#wanted] ? this.#wanted : (turning_point ?? worst(moves)));
    };
    this.#request.run(judge, { long: true });
  }

  end() {
    this.#request.cancel();
    [this.active, this.#form.hidden] = [false, true];
  }

  focus() {
    this.#form.elements.next.focus({ preventScroll: true });
  }

  step(plies) {
    const { length } = this.#moves;
    if (length) this.#show(Math.min(Math.max(this.#wanted + plies, 0), length - 1));
  }

  /** The index of the next fault, or after the last one of the first. */
  #nextFault() {
    const faults = [...this.#moves.keys()].filter((at) => FAULTS[this.#moves[at].judgement]);
    return faults.find((at) => at > this.#wanted) ?? faults[0];
  }

  #pick(at) {
    this.#show(at);
    this.#table.board.reveal();
  }

  #show(at) {
    const { match, board } = this.#table;
    const move = this.#moves[at];
    const pick = (other) => this.#pick(other);
    this.#wanted = at;
    this.#offer();
    this.#request.run(async (signal) => {
      const before = await match.backTo(at, signal);
      const fault = FAULTS[move.judgement];
      const played = { ...move, ...(fault ?? { tone: "good", sign: "•" }) };
      const better = { ...move.best, tone: "best", sign: "✓" };
      this.#before = before;
      board.showPosition(match.game, before.position);
      board.annotate((index) => ({
        looks: highlights(before, index),
        notes: [fault && index === better.to && `better: ${better.name}`],
      }));
      board.sketch(
        sketchOf(move.judgement === "best" ? [better] : fault ? [better, played] : [played]),
      );
      fill(find("#graph"), drawGraph(match.game, this.#moves, at, pick));
      listMoves(find("#judged"), match, { current: at, pick, judged: this.#moves });
      this.#table.announce(titleOf(match, at), comment(move, at === this.#turningPoint));
      this.#offer();
      this.#changed();
    });
  }

  #ownUpToFailure() {
    if (this.#request.busy || this.#before) return;
    this.#table.announce("No review", "Go back to the game, and ask for it again.");
  }

  #offer() {
    const { previous, next, fault, playOn } = this.#form.elements;
    enable(previous, Boolean(this.#moves[this.#wanted - 1]));
    enable(next, Boolean(this.#moves[this.#wanted + 1]));
    enable(fault, this.#nextFault() !== undefined);
    enable(playOn, Boolean(this.#before) && !this.#before.position.done);
  }
}

/** The index of the move that lost the most; the last, where none is a fault. */
function worst(moves) {
  const losses = moves.map((move) => (FAULTS[move.judgement] ? move.best.value - move.value : 0));
  const most = Math.max(...losses);
  return most > 0 ? losses.indexOf(most) : moves.length - 1;
}

/** A sentence on each player's faults. */
function tally({ players }, moves) {
  return (players.length ? players : [null]).map((side) => {
    const faults = Object.entries(FAULTS).flatMap(([kind, { plural }]) => {
      const { length } = moves.filter(
        ({ player, judgement }) => player === side && judgement === kind,
      );
      return length ? `${length} ${length > 1 ? plural : kind}` : [];
    });
    return `${capital(side ?? "you")} made ${faults.toReversed().join(", ") || "no mistakes"}.`;
  });
}

function comment(move, decisive) {
  const { player, judgement, best } = move;
  const fault = FAULTS[judgement];
  const worth = ({ proven, value }) =>
    RESULTS[proven] ?? (player ? `leaves a winning chance of ${chance(value)}` : "may win");
  const kind = fault?.noun ?? (judgement === "best" ? "the best move" : "a good move");
  const verdict = decisive ? `${kind}, and it decided the game` : kind;
  const said = player ? `This was ${verdict}. It ${worth(move)}.` : solitaireComment(move);
  if (!fault) return said;
  const line = best.line_names.slice(1, LINE_MOVES).join(" ");
  return `${said} Better was ${best.name}, in green, which ${worth(best)}${line && `: ${line}`}.`;
}

function solitaireComment({ judgement, proven }) {
  if (judgement === "blunder") return "This move lost the game.";
  if (!proven) return "The search cannot tell whether it can be won after this.";
  return proven === "win" ? "It can still be won after this." : "The game was lost already.";
}
