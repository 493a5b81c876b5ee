// Writes a chess position that was set up by hand as a FEN, the only form that the API takes.

const HOMES = { K: [60, 63], Q: [60, 56], k: [4, 7], q: [4, 0] }; // of the king and the rook

/** A side may castle only if it could in the position `before`, and both pieces have stayed. */
export function writeFen(marks, player, before) {
  const squares = marks.map((mark) => mark ?? ".").join("");
  const ranks = squares.match(/.{8}/g).join("/");
  const stayed = (cell) => marks[cell] === before.board[cell];
  const rights = [...before.state.split(" ")[2]].filter((right) => HOMES[right]?.every(stayed));
  return `${ranks.replace(/\.+/g, (gap) => gap.length)} ${player[0]} ${rights.join("") || "-"} -`;
}
