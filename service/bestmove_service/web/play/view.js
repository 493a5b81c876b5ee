// Play: alone, against the engine, or for both sides.

import { addressOf, keepAddress } from "../address.js";
import { MOVE_MS, markName } from "../board/pieces.js";
import { enable, fill, find, offer, onPress } from "../dom.js";
import { pause } from "../errands.js";
import * as hints from "./hint.js";
import { Match } from "./match.js";
import { SetUp } from "./setup.js";
import { highlights, standing, Table } from "./table.js";

const BOTH = "both";
const section = find("#play");
const form = find("#playing");
const controls = form.elements;
const table = new Table(section, { pressed, render, arrive });
const setUp = new SetUp(table, () => {
  table.errands.run((signal) => arrive(table.match, signal));
});
let selected; // the cell of the piece that is about to move
let hinted = []; // the moves, as the latest hint rated them

export function open(game, fields) {
  const sides = [...game.players.map((side) => [side, markName(side)]), [BOTH, "Both sides"]];
  offer(controls.side, sides, sides.find(([side]) => side === fields.side)?.[0]);
  controls.level.value = fields.level;
  controls.level.value ||= "best";
  section.classList.toggle("puzzle", !game.players.length);
  keepAddress("play", { ...fields, game: game.game });
  table.open(game, fields);
}

export const close = () => table.close();

const enginesTurn = ({ position: { player } }) =>
  Boolean(player) && ![player, BOTH].includes(controls.side.value);

/** Shows a match, and then lets the engine answer if it is its turn. */
async function arrive(match, signal) {
  const wasSettingUp = setUp.active;
  setUp.end();
  show(match);
  if (wasSettingUp) controls.setUp.focus();
  if (!enginesTurn(match)) return;
  const options = { model: table.model, level: controls.level.value, seed: table.seed, step: true };
  const [answer] = await Promise.all([match.ask(options, signal), pause(MOVE_MS, signal)]);
  show(match.after(answer, answer.next));
}

function show(match) {
  [selected, hinted] = [undefined, []];
  fill(find("#hint"));
  table.show(match);
}

/** Goes on to the match that `next(match, signal)` makes of the present one. */
function advance(next) {
  const { match } = table;
  table.errands.run(async (signal) => arrive(await next(match, signal), signal));
}

const play = (move) => advance((match, signal) => match.play(move, signal));
const resume = () => advance((match) => match);

function pressed(index) {
  if (setUp.active) return setUp.press(index);
  const move = table.match.position.moves.find(({ from, to }) => from === selected && to === index);
  if (move) return play(move);
  selected = selected === index ? undefined : index;
  render();
}

/** Against the engine, its answer is taken back too. */
async function undo(match, signal) {
  const earlier = await match.undo(signal);
  return enginesTurn(earlier) && earlier.history.length ? earlier.undo(signal) : earlier;
}

async function randomFirstMove({ game, start }, signal) {
  const fresh = await Match.open(game, { state: start }, signal);
  const { moves } = fresh.position;
  return moves.length ? fresh.play(moves[Math.floor(Math.random() * moves.length)], signal) : fresh;
}

/** A game whose default is the network alone proves nothing with it, so it gets its maximum. */
function hint(deep = !table.match.game.budget.default) {
  const { match } = table;
  const budget = deep ? match.game.budget.max : undefined;
  table.errands.run(async (signal) => {
    const answer = await match.ask({ model: table.model, budget }, signal);
    hinted = hints.rate(match, answer);
    table.board.sketch(hints.sketchOf(hinted));
    const acts = {
      play: (move) => {
        controls.hint.focus(); // the list is about to go
        play(move);
      },
      deeper: !deep && (() => hint(true)),
    };
    fill(find("#hint"), hints.describe(match, answer, hinted, acts));
  });
}

function render() {
  form.hidden = setUp.active;
  if (setUp.active) return;
  const { match, errands, model } = table;
  const { game, position, history } = match;
  const waiting = enginesTurn(match);
  const moves = waiting ? [] : position.moves;

  table.board.annotate((index) => {
    const movable = moves.some(({ from }) => from === index);
    const arriving = moves.find(({ from, to }) => from === selected && to === index);
    const rated = hinted.find(({ action }) => action === arriving?.action);
    const roles = [index === selected ? "selected" : movable && "movable", arriving && "target"];
    return {
      open: !errands.busy && (movable || Boolean(arriving)),
      looks: [...roles, ...highlights(match, index)],
      notes: [
        index === selected && "selected",
        arriving && selected !== undefined && `move ${arriving.name}`,
        rated && `ranked ${rated.rank}`,
      ],
    };
  });
  table.announce(standing(match), commentary(match));
  table.showStart();

  controls.resume.hidden = !waiting || errands.busy;
  controls.hint.hidden = !controls.resume.hidden;
  enable(controls.hint, moves.length > 0 && !errands.busy);
  // With nothing before it but the engine's first move, an undo would only have that played again.
  const yours = game.players.length && controls.side.value !== BOTH && !waiting && !position.done;
  enable(controls.undo, history.length > (yours ? 1 : 0));
  const duel = game.players.length && { side: controls.side.value, level: controls.level.value };
  keepAddress("play", { ...match.fields, ...duel, model });
  find("#watch-from-here").href = addressOf("watch", { ...match.fields, model });
}

function commentary(match) {
  const { game, position, history } = match;
  const latest = history.length ? `Move ${history.length} was ${history.at(-1)}. ` : "";
  if (position.done) return latest;
  if (enginesTurn(match)) return `${latest}It is the engine's turn.`;
  if (game.players.length) return `${latest}It is your turn.`;
  const goal = game.goals.length === 1 ? `, on ${game.cells[game.goals[0]].name}` : "";
  return latest || `Jump a peg over another, into a hole. Leave one peg${goal}.`;
}

onPress(controls.hint, hint);
onPress(controls.resume, resume);
onPress(controls.undo, () => advance(undo));
onPress(controls.random, () => advance(randomFirstMove));
onPress(controls.setUp, () => {
  setUp.begin();
  render();
  table.board.focus();
});
for (const choice of [controls.side, controls.level, controls.model]) {
  choice.addEventListener("change", resume);
}
section.addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && selected !== undefined && !setUp.active) pressed(selected);
});
