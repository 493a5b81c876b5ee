// Play: alone, against the engine, or for both sides.

import { addressOf, keepAddress } from "../address.js";
import { lookOf } from "../board/looks.js";
import { MOVE_MS } from "../board/pieces.js";
import { enable, fill, find, html, offer, onPress, say } from "../dom.js";
import { LatestRequest, pause } from "../requests.js";
import { capital } from "../words.js";
import * as hints from "./hint.js";
import { SetUp } from "./setup.js";
import { highlights, standing, Table } from "./table.js";

const BOTH = "both";
const section = find("#play");
const form = find("#playing");
const controls = form.elements;
const table = new Table(section, { pressed, hasMoved, render, halt, arrive });
const setUp = new SetUp(table, () => arrive(table.match));
// The table's requests ask the rules, and the user's next act waits for them. These ask the
// engine, and the user's next act ends them.
const thinking = new LatestRequest(() => table.match && render());
let selected; // the cell of the piece that is about to move
let hinted = []; // the moves, as the latest hint rated them

export function open(game, fields) {
  const sides = [...game.players.map((side) => [side, capital(side)]), [BOTH, "Both sides"]];
  offer(controls.side, sides);
  for (const choice of [controls.side, controls.level]) {
    choice.value = fields[choice.name]?.trim().toLowerCase();
    if (!choice.value) choice.selectedIndex = 0;
  }
  section.classList.toggle("puzzle", !game.players.length);
  keepAddress("play", { ...fields, game: game.game });
  table.open(game, fields);
}

export function close() {
  table.close();
  setUp.end();
}

function halt() {
  thinking.cancel();
}

const enginesTurn = ({ position: { player } }) =>
  Boolean(player) && ![player, BOTH].includes(controls.side.value);

/** Shows a match, and then lets the engine answer if it is its turn. */
function arrive(match) {
  const wasSettingUp = setUp.active;
  setUp.end();
  halt();
  [selected, hinted] = [undefined, []];
  fill(find("#hint"));
  fill(find("#choice"));
  table.board.side = controls.side.value;
  table.show(match);
  if (wasSettingUp) controls.setUp.focus();
  if (enginesTurn(match)) thinking.run((signal) => answer(match, signal));
}

async function answer(match, signal) {
  const options = { model: table.model, level: controls.level.value, seed: table.seed, step: true };
  const [best] = await Promise.all([match.ask(options, signal), pause(MOVE_MS, signal)]);
  arrive(match.after(best, best.next));
}

/** Goes on to the match that `next(match, signal)` makes of the present one. */
function advance(next) {
  const { match } = table;
  halt();
  table.request.run(async (signal) => arrive(await next(match, signal)));
}

const play = (move) => advance((match, signal) => match.play(move, signal));

const legalMoves = () => (enginesTurn(table.match) ? [] : table.match.position.moves);

function pressed(index) {
  if (setUp.active) return setUp.press(index);
  table.request.next(() => {
    const meant = legalMoves().filter(({ from, to }) => from === selected && to === index);
    if (meant.length === 1) return play(meant[0]);
    offerChoice(meant);
    if (meant.length) return;
    const movable = legalMoves().some(({ from }) => from === index);
    if (movable) selected = selected === index ? undefined : index;
    render();
  });
}

/** Where several moves join the same two cells, the user says which. */
function offerChoice(moves) {
  const button = (move) => html("button", { type: "button", click: () => play(move) }, move.name);
  const { question = "Which way?" } = lookOf(table.match.game);
  fill(find("#choice"), moves.length > 0 && html("p", {}, question), moves.map(button));
  find("#choice button")?.focus();
}

function namedMove(name) {
  const press = () => {
    const move = legalMoves().find((each) => each.name === name);
    if (move) play(move);
  };
  return html("button", { type: "button", click: () => table.request.next(press) }, name);
}

/** Whether the user has moved since so many moves. One move of the engine's does not count. */
function hasMoved(since) {
  const { position, history } = table.match;
  return history.length > since + (position.player === controls.side.value ? 1 : 0);
}

const canUndo = () => hasMoved(0) || table.justBegun;

/** Against the engine, its answer is taken back too. */
async function undo(match, signal) {
  const earlier = await match.undo(signal);
  return enginesTurn(earlier) && earlier.history.length ? earlier.undo(signal) : earlier;
}

function randomMove(fresh, signal) {
  const { moves } = fresh.position;
  return moves.length ? fresh.play(moves[Math.floor(Math.random() * moves.length)], signal) : fresh;
}

/** A game whose default is the network alone proves nothing with it, so it gets its maximum. */
function hint(deep = !table.match.game.budget.default) {
  const { match } = table;
  const budget = deep ? match.game.budget.max : undefined;
  const lines = lookOf(match.game).arrows; // each arrow's place is then a true one
  if (!legalMoves().length) return;
  thinking.run(async (signal) => {
    const best = await match.ask({ model: table.model, budget, lines }, signal);
    hinted = hints.rate(match, best);
    table.board.sketch(hints.sketchOf(hinted.slice(0, lines)));
    const deeper = !deep && (() => hint(true));
    fill(find("#hint"), hints.describe(match, best, hinted, { play, deeper }));
  });
}

function render() {
  form.hidden = find("#other-moves").hidden = setUp.active;
  if (setUp.active) return;
  const { match, request, model } = table;
  const moves = legalMoves();

  table.board.annotate((index) => {
    const movable = moves.some(({ from }) => from === index);
    const arriving = moves.find(({ from, to }) => from === selected && to === index);
    const rated = hinted.find(({ action }) => action === arriving?.action);
    const roles = [index === selected ? "selected" : movable && "movable", arriving && "target"];
    return {
      open: !request.busy && (movable || Boolean(arriving)),
      looks: [...roles, ...highlights(match, index)],
      notes: [
        index === selected && "selected",
        arriving && selected !== undefined && `move ${arriving.name}`,
        rated && `ranked ${rated.rank}`,
        match.position.check?.includes(index) && "in check",
      ],
    };
  });
  // A move that goes to no cell, such as a pass, has a button.
  const unplaced = moves.filter(({ to }) => to === undefined);
  const offered = unplaced.map(({ name }) => name).join();
  if (offered !== find("#other-moves").dataset.offered) {
    find("#other-moves").dataset.offered = offered;
    fill(
      find("#other-moves"),
      unplaced.map(({ name }) => namedMove(name)),
    );
  }
  table.announce(standing(match), commentary(match));
  table.showStart();
  fill(
    find("#played"),
    match.history.map((name) => html("li", {}, name)),
  );

  const unanswered = enginesTurn(match) && !thinking.busy && !request.busy;
  say(controls.hint, unanswered ? "Ask the engine again" : "Hint");
  enable(controls.hint, unanswered || (moves.length > 0 && !thinking.busy));
  enable(controls.undo, canUndo());
  const versus = match.game.players.length && {
    side: controls.side.value,
    level: controls.level.value,
  };
  keepAddress("play", { ...match.fields, ...versus, model });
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

const again = () => arrive(table.match);
const acts = {
  hint: () => (enginesTurn(table.match) ? again() : hint()),
  undo: () => (table.justBegun ? table.bringBack() : hasMoved(0) && advance(undo)),
  random: () => table.begin({ state: table.match.start }, randomMove),
  setUp() {
    halt();
    setUp.begin();
    render();
    table.board.focus();
  },
};
for (const [name, act] of Object.entries(acts)) {
  onPress(controls[name], () => table.request.next(act));
}
for (const choice of [controls.side, controls.level, controls.model]) {
  choice.addEventListener("change", () => table.request.next(again));
}
// Each button of a hint goes when it is pressed.
find("#hint").addEventListener("click", () => controls.hint.focus({ preventScroll: true }));
find("#choice").addEventListener("click", () => table.board.focus());
section.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape" || selected === undefined) return;
  if (find("#choice :focus")) table.board.focus();
  selected = undefined;
  offerChoice([]);
  render();
});
