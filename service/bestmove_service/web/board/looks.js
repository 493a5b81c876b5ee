// How a game is drawn and spoken of. A built-in one has a looks.js and a looks.css:
//
// surface   the name by which its looks.css finds the board
// plate     "outline" for a board that follows its cells; otherwise it is a rectangle
// names     what each mark is called
// near      the side that plays up the board, where there is one
// question  what is asked with the `choices`
// choices   (moves, player) => those moves, to offer on their cell: {move, label, mark}
// alsoTo    (move) => another cell that means its end, if any
// record    the `name` of its games' format, and the `tags` that such a record needs
// firstNumber (state) => the number of the move that is due
// resembles (text) => whether a pasted text may be one of its games or positions
// arrows    how many a hint draws, at the most
// figure    (mark, svg) => a picture of a piece, where looks.css draws none
// turn      (state) => the side to move, where the pieces do not tell
// lacksTurn (text) => whether a pasted position leaves that out
// plainly   (message) => a refusal of a state, for someone who only pressed the board
// write     (marks, player, before) => the `state` of a board that was set up, if not an array
//
// A game that has none is drawn from what /games says of it.

import LOOKS from "../games.js";

const COLOURS = {
  red: "#d6453d",
  yellow: "#f2c438",
  blue: "#3576d0",
  green: "#3a9a5b",
  orange: "#e8862e",
  purple: "#8557c4",
  black: "#22272a",
  white: "#f7f4ec",
};
const SPARE_COLOURS = ["#27776f", "#c9622f", "#5b62c2", "#9a4f8e", "#7d7a2a", "#5a6a75"];
const LIGHT = ["yellow", "white"];

export const lookOf = (game) =>
  Object.hasOwn(LOOKS, game.game) ? LOOKS[game.game] : plainLook(game);

export function markName(game, mark) {
  const { names } = lookOf(game);
  return mark ? `${Object.hasOwn(names, mark) ? names[mark] : mark}` : "empty";
}

/** Each piece is a disc with its glyph, in the colour that it is named after or a spare one. */
function plainLook({ marks, glyphs, grid }) {
  const pieces = marks.filter(Boolean);
  const figure = (mark, svg) => {
    const name = `${mark}`.toLowerCase();
    const spare = SPARE_COLOURS[pieces.indexOf(mark) % SPARE_COLOURS.length];
    const [disc, ink] = [
      Object.hasOwn(COLOURS, name) ? COLOURS[name] : spare,
      LIGHT.includes(name) ? "#222" : "#fff",
    ];
    return svg(
      "svg",
      { viewBox: "-50 -50 100 100", "aria-hidden": true, color: ink },
      svg("circle", { r: 48, fill: disc, stroke: "#8888", "stroke-width": 3 }),
      svg("text", { "font-size": 46 }, glyphs?.[marks.indexOf(mark)] ?? name[0]),
    );
  };
  const plate = grid === "triangular" ? "outline" : "rectangle";
  return { surface: "plain", plate, names: {}, figure, arrows: 4 };
}
