// How each game is drawn and spoken of. board.css has the pictures of its pieces.

// `names` are those of its marks. `near` is the side that plays up the board, where there is one.
const SOLITAIRE = { surface: "holes", names: { 1: "peg" } };
const LOOKS = {
  "tic-tac-toe": { surface: "squares", names: { x: "X", o: "O" } },
  checkers: {
    surface: "chequers",
    names: { b: "black man", w: "white man", B: "black king", W: "white king" },
    near: "white",
  },
};

export const lookOf = (game) => LOOKS[game.game] ?? SOLITAIRE;

export const markName = (game, mark) => (mark ? (lookOf(game).names[mark] ?? mark) : "empty");
