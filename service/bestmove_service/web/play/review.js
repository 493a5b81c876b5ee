// Goes through a game's moves with the service's judgement of each, and shows the better one.

import { enable, fill, find, html, onPress, say } from "../dom.js";
import { LatestRequest } from "../requests.js";
import { capital, chance, count } from "../words.js";
import { sketchOf } from "./arrows.js";
import { drawGraph, FAULTS } from "./graph.js";
import { highlights } from "./standing.js";

const RESULTS = { win: "wins", draw: "draws", loss: "loses" };
const LINE_MOVES = 5;

export class Review {
  active = false;
  #form = find("#reviewing");
  #request = new LatestRequest(() => this.#ownUpToFailure());
  #table;
  #changed;
  #moves = []; // as they were judged
  #wanted; // the index of the move to show
  #before; // the match as it stood before the move that is shown

  /** `changed()` is called at each step, `left()` to go back, and `resume(match)` to play on. */
  constructor(table, { changed, left, resume }) {
    [this.#table, this.#changed] = [table, changed];
    const { previous, next, playOn, leave } = this.#form.elements;
    onPress(previous, () => this.#show(this.#wanted - 1));
    onPress(next, () => this.#show(this.#wanted + 1));
    onPress(playOn, () => resume(this.#before));
    onPress(leave, left);
  }

  /** The review's fields for the page's address. */
  get fields() {
    return this.active ? { review: this.#wanted + 1 || "on" } : {};
  }

  /** Fetches the review, and shows the move that the address names, or else the worst. */
  begin({ review } = {}) {
    const { match, engine, board } = this.#table;
    [this.active, this.#form.hidden] = [true, false];
    [this.#moves, this.#wanted, this.#before] = [[], Number(review) - 1, undefined];
    for (const part of ["#graph", "#faults", "#reviewer"]) fill(find(part));
    board.annotate((index) => ({ looks: highlights(match, index) }));
    board.sketch();
    this.#offer();
    const judge = async (signal) => {
      this.#table.announce("Review", `Judging ${count(match.history.length, "move")}…`);
      const { moves, model: judging, truncated } = await match.review(engine, signal);
      this.#moves = moves;
      const faults = moves.flatMap((move, at) =>
        FAULTS[move.judgement] ? this.#item(move, at) : [],
      );
      fill(find("#faults"), faults);
      const found = faults.length ? count(faults.length, "fault") : "no fault";
      const hurried = truncated ? " It had too little time for some moves." : "";
      say(find("#reviewer"), `Version ${judging.version} found ${found}.${hurried}`);
      this.#show(moves[this.#wanted] ? this.#wanted : worst(moves));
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

  #item({ judgement }, at) {
    const { sign, tone } = FAULTS[judgement];
    const click = () => this.#show(at);
    const parts = [html("b", { "aria-hidden": true }, sign), html("span", {}, this.#title(at))];
    const kind = html("span", { class: "quiet" }, judgement);
    return html(
      "li",
      {},
      html("button", { type: "button", class: `tone-${tone}`, click }, parts, " ", kind),
    );
  }

  /** A move's name and number, as on a score sheet, where one number serves a turn of each. */
  #title(at) {
    const [first, second] = this.#table.match.game.players;
    const { name, player } = this.#moves[at];
    const begins = (move, ply) => move.player === first && this.#moves[ply].player === second;
    const number = first ? 1 + this.#moves.slice(1, at + 1).filter(begins).length : at + 1;
    return `${number}${first && player === second ? "…" : "."} ${name}`;
  }

  #show(at) {
    const { match, board } = this.#table;
    const move = this.#moves[at];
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
      fill(
        find("#graph"),
        drawGraph(match.game, this.#moves, at, (other) => this.#show(other)),
      );
      this.#table.announce(this.#title(at), comment(move));
      this.#offer();
      this.#changed();
    });
  }

  #ownUpToFailure() {
    if (this.#request.busy || this.#before) return;
    this.#table.announce("No review", "Go back to the game, and ask for it again.");
  }

  #offer() {
    const { previous, next, playOn } = this.#form.elements;
    enable(previous, Boolean(this.#moves[this.#wanted - 1]));
    enable(next, Boolean(this.#moves[this.#wanted + 1]));
    enable(playOn, Boolean(this.#before) && !this.#before.position.done);
  }
}

/** The index of the move that lost the most; the last, where none is a fault. */
function worst(moves) {
  const losses = moves.map((move) => (FAULTS[move.judgement] ? move.best.value - move.value : 0));
  const most = Math.max(...losses);
  return most > 0 ? losses.indexOf(most) : moves.length - 1;
}

function comment(move) {
  const { player, judgement, best } = move;
  const worth = ({ proven, value }) => RESULTS[proven] ?? (player ? chance(value) : "unproven");
  if (!FAULTS[judgement]) {
    const kind = judgement === "best" ? "the best move" : "a good move";
    return player ? `${capital(player)} played ${kind} (${worth(move)}).` : solitaireComment(move);
  }
  const line = best.line_names.slice(1, LINE_MOVES).join(" ");
  const cause = player
    ? `${capital(player)} made ${FAULTS[judgement].noun} (${worth(move)}).`
    : solitaireComment(move);
  return `${cause} Better was ${best.name} (${worth(best)}), in green${line && `, then ${line}`}.`;
}

function solitaireComment({ judgement, proven }) {
  if (judgement === "blunder") return "This move lost the game.";
  if (!proven) return "The search cannot tell whether it can be won after this.";
  return proven === "win" ? "It can still be won after this." : "The game was lost already.";
}
