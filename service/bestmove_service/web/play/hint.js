// Turns an answer from /best-move into colours on the board, and a verdict beside it.

import { html, svg } from "../dom.js";
import { capital, count } from "../words.js";

const LISTED = 6;
const PROOFS = { win: "wins", draw: "draws", loss: "loses" };

/** Each legal move, best first, with its `rank` and its `tone`. Equal moves share both. */
export function rate(match, { ranking }) {
  return ranking.map((choice) => {
    const alike = ({ value, proven }) => value === choice.value && proven === choice.proven;
    const rank = ranking.findIndex(alike) + 1;
    return { ...match.moveFor(choice.action), ...choice, rank, tone: tone(choice, rank, ranking) };
  });
}

/** A move that is not `exact` was only shown to be worth no more than its value. */
const worth = ({ value, exact }) => `${exact ? "" : "≤ "}${value.toPrecision(3)}`;

function tone({ proven }, rank, ranking) {
  if (proven === "loss") return "lost";
  if (rank === 1) return "best";
  return proven === "win" || rank <= Math.ceil(ranking.length / 2) ? "good" : "poor";
}

/** For `Board.sketch`: an arrow for a move that goes somewhere, and a disc for one that is put. */
export const sketchOf = (moves) => (places) =>
  moves
    .filter(({ to }) => to !== undefined)
    .toReversed()
    .map((move) => {
      const [from, to] = [places[move.from], places[move.to]];
      const next = places[move.via?.[0]] ?? to; // a longer move shows its first leg
      const shapes =
        from && from !== next ? arrow(from, next, move.rank) : disc(to, 0.17, move.rank);
      return svg("g", { class: `tone-${move.tone}` }, shapes);
    });

const disc = ({ x, y }, r, rank) => [
  svg("circle", { cx: x, cy: y, r }),
  svg("text", { x, y, "font-size": 1.15 * r }, rank),
];

/** It keeps to its right, so that two which run opposite ways both show. */
function arrow(from, to, rank) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const [dx, dy] = [(to.x - from.x) / length, (to.y - from.y) / length];
  const at = (along, aside = 0) => ({
    x: from.x + dx * along - dy * (aside + 0.12),
    y: from.y + dy * along + dx * (aside + 0.12),
  });
  const [neck, tip] = [length - 0.42, length - 0.14];
  const half = [
    [0.42, 0.04],
    [neck, 0.04],
    [neck, 0.14],
  ];
  const outline = [...half, [tip, 0], ...half.toReversed().map(([a, b]) => [a, -b])];
  const points = outline.map((corner) => Object.values(at(...corner))).join(" ");
  return [svg("polygon", { points }), disc(at(0.42), 0.17, rank)];
}

/** `play` is called with a move from the list. `deeper` is false where the budget is spent. */
export function describe(match, answer, moves, { play, deeper }) {
  const item = (move) =>
    html(
      "li",
      {},
      html(
        "button",
        { type: "button", class: `tone-${move.tone}`, click: () => play(move) },
        html("b", {}, move.rank),
        html("span", {}, move.name),
        html("span", { class: "quiet" }, PROOFS[move.proven] ?? worth(move)),
      ),
    );
  const known = verdict(match, moves);
  const unsure = !known && deeper;
  const effort = `Version ${answer.model.version} looked at ${count(answer.nodes, "position")}.`;
  return [
    html(
      "p",
      {},
      html("strong", {}, known ?? "The search could not tell whether this can still be won."),
      " ",
      html("span", { class: "quiet" }, effort),
    ),
    html(
      "ol",
      { class: "ranking", "aria-label": "The best moves" },
      moves.slice(0, unsure ? LISTED - 2 : LISTED).map(item),
    ),
    unsure && html("button", { type: "button", click: deeper }, "Search deeper"),
  ];
}

/** Only what was proven. That the best move draws proves nothing while another is unproven. */
function verdict({ position }, moves) {
  const by = position.player ? ` by ${capital(position.player)}` : "";
  if (moves[0].proven === "win") return `This can still be won${by}.`;
  if (!moves.every(({ proven }) => proven)) return undefined;
  if (!position.player) return "This can no longer be won.";
  const end = moves[0].proven === "draw" ? "it is a draw" : "it is lost";
  return `This cannot be won${by} against the best play: ${end}.`;
}
