// How a match stands: in words, and as marks on its board.

import { lookOf } from "../board/looks.js";
import { capital, count } from "../words.js";
import { scoreOf, titleOf } from "./record.js";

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

/** The heading. `you` is the user's side, if the user plays one against the engine. */
export function standing({ game, position, outcome, resigned }, you) {
  if (game.players.length) {
    if (!outcome) return `${capital(position.player)} to move`;
    if (outcome === "draw") return "A draw";
    if (game.players.includes(you)) return outcome === you && !resigned ? "You won" : "You lost";
    return `${capital(outcome)} wins`;
  }
  const pegs = pegsOf(position).length;
  if (outcome !== "stuck") return outcome ? "Solved" : `${count(pegs, "peg")} left`;
  return pegs > 1 ? `Stuck with ${pegs} pegs` : "One peg, in the wrong hole";
}

const isPass = ({ name }) => name.toLowerCase() === "pass";

/** The latest move, in a sentence; nothing before the first. */
export function latestMove(match) {
  const { played, position, outcome } = match;
  const move = played.at(-1);
  if (!move) return "";
  if (!move.player) return `Move ${played.length} was ${move.name}.`;
  const did = isPass(move) ? "passed" : `played ${titleOf(match, played.length - 1)}`;
  const again = !outcome && position.player === move.player ? ", and moves again" : "";
  return `${capital(move.player)} ${did}${again}.`;
}

/** What comes next: the end's cause, whose turn it is, or a puzzle's rules. */
export function prospect(match, enginesTurn) {
  const { game, position, played } = match;
  if (match.outcome) return ending(match);
  if (enginesTurn) return "It is the engine's turn.";
  if (game.players.length)
    return position.moves.every(isPass) ? "You have no move, and must pass." : "It is your turn.";
  const goal = goalName(game) ? `, on ${goalName(game)}` : "";
  return played.length ? "" : `Jump a peg over another, into a hole. Leave one peg${goal}.`;
}

/** Why a finished game is over. */
export function ending(match) {
  const { game, position, outcome, result, resigned } = match;
  const loser = game.players.find((side) => side !== outcome);
  if (result)
    return resigned ? `${capital(loser)} resigned.` : `The game ended there, ${scoreOf(match)}.`;
  const [last, ...others] = game.players.length ? [] : pegsOf(position);
  if (last !== undefined && !others.length) {
    const missed = position.outcome === "stuck" ? `, and the goal is ${goalName(game)}` : "";
    return `The last peg is on ${game.cells[last].name}${missed}.`;
  }
  const decided = position.ending === "no_moves" && game.players.includes(position.outcome);
  if (decided && lookOf(game).near) return `${capital(loser)} has no move left.`;
  return Object.hasOwn(ENDINGS, position.ending) ? ENDINGS[position.ending] : "";
}

/** The name of solitaire's goal hole, or undefined where any hole will do. */
export const goalName = ({ goals, cells }) =>
  goals.length === 1 ? cells[goals[0]].name : undefined;

/** A cell's highlight classes, for `Board.annotate`: winning, in check, or the latest move. */
export function highlights({ position, played }, index) {
  const won = position.outcome === "solved" && position.board[index];
  return [
    (won || position.winning_cells?.includes(index)) && "winning",
    position.check?.includes(index) && "checked",
    [played.at(-1)?.from, played.at(-1)?.to].includes(index) && "latest",
  ];
}
