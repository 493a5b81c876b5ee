// Numbers a match's moves as a score sheet does, and writes them as PGN or PDN.

import { lookOf } from "../board/looks.js";

const LINE = /(.{1,79})( |$)/g;

/** The moves by their number: each a `number`, and for each side a list of plies. */
export function turnsOf({ game, start, played }) {
  const [, second] = game.players;
  const turns = [];
  const first = lookOf(game).firstNumber?.(start) ?? 1;
  for (const [ply, { player }] of played.entries()) {
    const side = Number(player === second);
    if (!ply || !second || (!side && played[ply - 1].player === second)) {
      turns.push({ number: first + turns.length, sides: second ? [[], []] : [[]] });
    }
    turns.at(-1).sides[side].push(ply);
  }
  return turns;
}

/** A move with its number, such as "3. Bc4", or "3… Nf6" for the second player's. */
export function titleOf(match, ply) {
  const { number, sides } = turnsOf(match).find(({ sides }) => sides.flat().includes(ply));
  return `${number}${sides[0].includes(ply) ? "." : "…"} ${match.played[ply].name}`;
}

/** The result as a record has it, with the first player's points first. */
export function scoreOf({ game, outcome }) {
  const [first, second] = game.players;
  return { [first]: "1-0", [second]: "0-1", draw: "1/2-1/2" }[outcome] ?? "*";
}

/** The match as PGN or PDN, with any further `tags`. In other games, a list of its moves. */
export function writeRecord(match, tags = {}) {
  const { game, start, history } = match;
  const { record } = lookOf(game);
  if (!record) return history.join("").includes(",") ? JSON.stringify(history) : history.join(", ");
  const setUp = start !== game.opening && { SetUp: "1", FEN: start };
  const all = { ...tags, Result: scoreOf(match), ...record.tags, ...setUp };
  const moves = turnsOf(match).flatMap(({ number, sides }) => [
    `${number}${sides[0].length ? "." : "..."}`,
    ...sides.flat().map((ply) => history[ply]),
  ]);
  const heading = Object.entries(all).map(([name, text]) => `[${name} "${text}"]\n`);
  return `${heading.join("")}\n${[...moves, scoreOf(match)].join(" ").replace(LINE, "$1\n")}`;
}
