// The chess pieces, each an outline and a few lines within it, on a grid of 100 by 100.
const FOOT = "M24 89v-5q0-6 7-6h38q7 0 7 6v5z";
const FIGURES = {
  p: ["M34 78q10-12 10-26h-7q0-6 6-8a13 13 0 1 1 14 0q6 2 6 8h-7q0 14 10 26z", ""],
  n: [
    "M33 78q0-12 15-24q3-4 2-8q-6 5-14 6l-7 6q-9 0-11-9l17-24l1-13l9 8l5-8l3 9q24 8 19 57z",
    "M39 32l-2 3M56 30q10 10 9 36",
  ],
  b: ["M35 78l6-17q-16-17 6-39a6 6 0 1 1 6 0q22 22 6 39l6 17z", "M41 61h18M57 34l-8 13"],
  r: ["M32 78l4-36l-8-6v-20h10v8h7v-8h10v8h7v-8h10v20l-8 6l4 36z", "M36 42h28"],
  q: [
    "M32 78l-14-43a5 5 0 1 1 4-1l13 18v-28a5 5 0 1 1 4 0l11 26l11-26a5 5 0 1 1 4 0v28l13-18" +
      "a5 5 0 1 1 4 1l-14 43z",
    "M30 68q20-6 40 0",
  ],
  k: [
    "M32 78l-2-12q-19-18-5-28q11-6 22 5v-17h-8v-7h8v-9h6v9h8v7h-8v17q11-11 22-5q14 10-5 28l-2 12z",
    "M30 66q20-6 40 0M50 46v17",
  ],
};

/** `letter` is from a FEN: a capital is white. */
function figure(letter, svg) {
  const [outline, details] = FIGURES[letter.toLowerCase()];
  const side = letter in FIGURES ? "black" : "white";
  return svg(
    "svg",
    { viewBox: "0 0 100 100", class: side, "aria-hidden": true },
    svg("path", { d: outline + FOOT }),
    svg("path", { d: `${details}M34 78h32`, class: "details" }),
  );
}

const HOMES = { K: [60, 63], Q: [60, 56], k: [4, 7], q: [4, 0] }; // of the king and the rook

/** A FEN. A side may castle only if it could `before`, and its king and rook have stayed. */
function write(marks, player, before) {
  const squares = marks.map((mark) => mark ?? ".").join("");
  const ranks = squares.match(/.{8}/g).join("/");
  const stayed = (cell) => marks[cell] === before.board[cell];
  const rights = [...before.state.split(" ")[2]].filter((right) => HOMES[right]?.every(stayed));
  return `${ranks.replace(/\.+/g, (gap) => gap.length)} ${player[0]} ${rights.join("") || "-"} -`;
}

const KINDS = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };
const names = Object.entries(KINDS).flatMap(([letter, name]) => [
  [letter.toUpperCase(), `white ${name}`],
  [letter, `black ${name}`],
]);

const choices = (moves, player) =>
  [..."qrbn"].map((letter) => ({
    move: moves.find(({ action }) => action[4] === letter),
    label: KINDS[letter][0].toUpperCase() + KINDS[letter].slice(1),
    mark: player === "white" ? letter.toUpperCase() : letter,
  }));

const plainly = (message) =>
  message
    .replace("The FEN's piece placement field", "This position")
    .replace(/piece placement with this side to move/, "position");

export default {
  surface: "chess",
  names: Object.fromEntries(names),
  near: "white",
  question: "Promote to what?",
  choices,
  alsoTo: ({ name, to }) => ({ "O-O": to + 1, "O-O-O": to - 2 })[name.replace(/[+#]/, "")],
  record: { name: "PGN", tags: {} },
  firstNumber: (state) => Number(state.split(" ")[5]),
  resembles: (text) => /\b1\.\s*[a-hN][a-h1-8]|(\w+\/){7}\w|^\s*[a-h][34]\s+[a-hN]/.test(text),
  arrows: 3,
  turn: (state) => (state.split(" ")[1] === "w" ? "white" : "black"),
  lacksTurn: (text) => /^\s*[a-z1-8]+(\/[a-z1-8]+){7}\s*$/i.test(text),
  plainly,
  figure,
  write,
};
