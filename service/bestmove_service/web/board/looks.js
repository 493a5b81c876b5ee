// How each game is drawn and spoken of. board.css has the pictures of its pieces, or else `figure`.

import { writeFen } from "./fen.js";
import { chessman } from "./figures.js";

const CHESSMEN = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

// `names` are those of its marks. `near` is the side that plays up the board, where there is one.
// `question` is asked where several moves join the same cells. A hint draws at most `arrows`.
// `write` makes a `state` of a board that was set up, where the API takes no array.
const SOLITAIRE = { surface: "holes", names: { 1: "peg" } };
const LOOKS = {
  "tic-tac-toe": { surface: "squares", names: { x: "X", o: "O" } },
  checkers: {
    surface: "chequers",
    names: { b: "black man", w: "white man", B: "black king", W: "white king" },
    near: "white",
  },
  chess: {
    surface: "chess",
    names: Object.fromEntries(
      Object.entries(CHESSMEN).flatMap(([letter, name]) => [
        [letter.toUpperCase(), `white ${name}`],
        [letter, `black ${name}`],
      ]),
    ),
    near: "white",
    figure: chessman,
    question: "Promote to what?",
    arrows: 3,
    write: writeFen,
  },
};

export const lookOf = (game) => LOOKS[game.game] ?? SOLITAIRE;

export const markName = (game, mark) => (mark ? (lookOf(game).names[mark] ?? mark) : "empty");
