// Turns an answer from /best-move into a list of the best moves, and a verdict.

import { button, html } from "../dom.js";
import { capital, chance } from "../words.js";

const LISTED = 6;
const PROOFS = { win: "wins", draw: "draws", loss: "loses" };
const LEADS = [
  [0.5, "is far ahead"],
  [0.15, "is ahead"],
];

/**
 * The moves, best first, each with its `rank` and `tone`. Equal moves share both. One whose value
 * is only a bound has no true rank, and is left out.
 */
export function rate(match, { ranking }) {
  const known = ranking.filter(({ exact }) => exact);
  return known.map((choice) => {
    const alike = ({ value, proven }) => value === choice.value && proven === choice.proven;
    const rank = known.findIndex(alike) + 1;
    const move = { ...match.moveFor(choice.action), ...choice };
    return { ...move, rank, sign: rank, tone: tone(choice, rank, ranking) };
  });
}

function tone({ proven }, rank, ranking) {
  if (proven === "loss") return "lost";
  if (rank === 1) return "best";
  return proven === "win" || rank <= Math.ceil(ranking.length / 2) ? "good" : "poor";
}

/** The hint's elements. `play` gets a pressed move. `deeper` searches again, or is false. */
export function describe(match, answer, moves, { play, deeper }) {
  const { player } = match.position;
  const worth = ({ proven, value }) => PROOFS[proven] ?? (player ? chance(value) : "unproven");
  const item = (move) =>
    html(
      "li",
      {},
      html(
        "button",
        { type: "button", class: `tone-${move.tone}`, click: () => play(move) },
        html("b", {}, move.rank),
        html("span", {}, move.name),
        html("span", { class: "quiet" }, worth(move)),
      ),
    );
  const proof = proven(player, answer.ranking);
  const unsure = !proof && deeper;
  const listed = moves.slice(0, LISTED);
  const key = player
    ? `A percentage is ${capital(player)}'s winning chance.`
    : "An unproven move may win too.";
  return [
    html(
      "p",
      {},
      html("strong", {}, proof ?? estimate(match, moves[0])),
      " ",
      button("Search deeper", unsure, "link"),
    ),
    html("ol", { class: "ranking", "aria-label": "The best moves" }, listed.map(item)),
    listed.some((move) => !move.proven) && html("p", { class: "quiet" }, key),
  ];
}

/** The proven result in words, if any. Anything but a win needs every move to be proven. */
function proven(player, ranking) {
  const by = player ? ` by ${capital(player)}` : "";
  if (ranking[0].proven === "win") return `This can still be won${by}.`;
  if (!ranking.every((move) => move.proven)) return undefined;
  if (!player) return "This can no longer be won.";
  const end = ranking[0].proven === "draw" ? "it is a draw" : "it is lost";
  return `This cannot be won${by} against the best play: ${end}.`;
}

function estimate({ game, position }, { name, value }) {
  if (!position.player) return "The search could not tell whether this can still be won.";
  const leader = game.players.find((side) => (side === position.player) === value > 0);
  const [, lead] = LEADS.find(([least]) => Math.abs(value) >= least) ?? [];
  return `${name} looks best. ${lead ? `${capital(leader)} ${lead}` : "The game is about level"}.`;
}
