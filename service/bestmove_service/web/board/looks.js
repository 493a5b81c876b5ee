// How a game is drawn and spoken of. Each has a looks.js and a looks.css in its folder:
//
// surface   the name by which its looks.css finds the board
// plate     "outline" for a board that follows its cells; otherwise it is a rectangle
// names     what each mark is called
// near      the side that plays up the board, where there is one
// question  what is asked where several moves join the same cells
// arrows    how many a hint draws, at the most
// figure    (mark, svg) => a picture of a piece, where looks.css draws none
// write     (marks, player, before) => the `state` of a board that was set up, if not an array

import LOOKS from "../games.js";

export const lookOf = (game) => LOOKS[game.game];

export const markName = (game, mark) => (mark ? (lookOf(game).names[mark] ?? mark) : "empty");
