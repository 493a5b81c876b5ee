// How a match stands: in words, and as marks on its board.

import { lookOf } from "../board/looks.js";
import { capital, count } from "../words.js";

const ENDINGS = {
  checkmate: "Checkmate.",
  stalemate: "Stalemate: the side to move has no move, and is not in check.",
  repetition: "The same position has come up three times.",
  no_progress: "Too many moves have passed with no progress.",
  insufficient_material: "Neither side has the pieces to mate.",
  no_moves: "No move is left.",
  line: "That completes a line.",
  full_board: "The board is full.",
};

const pegsOf = ({ board }) => board.flatMap((mark, index) => (mark ? [index] : []));

export function standing({ game, position }) {
  const { outcome, player } = position;
  if (game.players.length && !outcome) return `${capital(player)} to move`;
  if (game.players.length) return outcome === "draw" ? "A draw" : `${capital(outcome)} wins`;
  const pegs = pegsOf(position).length;
  if (outcome !== "stuck") return outcome ? "Solved" : `${count(pegs, "peg")} left`;
  return pegs > 1 ? `Stuck with ${pegs} pegs` : "One peg, in the wrong hole";
}

/** The line under the heading. */
export function commentary(match, enginesTurn) {
  const { game, position, history } = match;
  const latest = history.length ? `Move ${history.length} was ${history.at(-1)}. ` : "";
  if (position.done) return `${latest}${ending(match)}`;
  if (game.players.length) return `${latest}It is ${enginesTurn ? "the engine's" : "your"} turn.`;
  const goal = goalName(game) ? `, on ${goalName(game)}` : "";
  return latest || `Jump a peg over another, into a hole. Leave one peg${goal}.`;
}

/** Why a finished game is over. */
export function ending({ game, position }) {
  const [last, ...others] = game.players.length ? [] : pegsOf(position);
  if (last !== undefined && !others.length) {
    const missed = position.outcome === "stuck" ? `, and the goal is ${goalName(game)}` : "";
    return `The last peg is on ${game.cells[last].name}${missed}.`;
  }
  const loser = game.players.find((side) => side !== position.outcome);
  const decided = position.ending === "no_moves" && game.players.includes(position.outcome);
  if (decided && lookOf(game).near) return `${capital(loser)} has no move left.`;
  return Object.hasOwn(ENDINGS, position.ending) ? ENDINGS[position.ending] : "";
}

/** The name of solitaire's goal hole, or undefined where any hole will do. */
export const goalName = ({ goals, cells }) =>
  goals.length === 1 ? cells[goals[0]].name : undefined;

/** A cell's highlight classes, for `Board.annotate`: winning, in check, or the latest move. */
export function highlights({ position, last }, index) {
  const won = position.outcome === "solved" && position.board[index];
  return [
    (won || position.winning_cells?.includes(index)) && "winning",
    position.check?.includes(index) && "checked",
    last?.name && last.to === index && "latest",
  ];
}
