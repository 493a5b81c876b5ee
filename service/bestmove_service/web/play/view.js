// Play: alone, against the engine, or for both sides.

import { addressOf, keepAddress, leaveAddress, stepAside, stepBack } from "../address.js";
import { lookOf } from "../board/looks.js";
import { MOVE_MS } from "../board/pieces.js";
import { enable, fill, find, html, offer, onPress, say } from "../dom.js";
import { LatestRequest, pause } from "../requests.js";
import { capital } from "../words.js";
import { sketchOf } from "./arrows.js";
import * as hints from "./hint.js";
import { aimedAt, Match } from "./match.js";
import { forgetOutlook, lastWinnable, showOutlook } from "./outlook.js";
import { Picker } from "./picker.js";
import { Review } from "./review.js";
import { SetUp } from "./setup.js";
import { commentary, goalName, highlights, standing } from "./standing.js";
import { Table } from "./table.js";

const BOTH = "both";
const section = find("#play");
const form = find("#playing");
const controls = form.elements;
const table = new Table(section, { pressed, hasMoved, render, halt, arrive });
const picker = new Picker(table, (move) => play(move));
const setUp = new SetUp(table, { changed: render, left, seat });
const review = new Review(table, { changed: render, left, resume });
// Requests to the engine, which the user's next action cancels. The table's own requests ask only
// about the rules, and the next action waits for those.
const thinking = new LatestRequest(() => table.match && render());
let hinted = []; // the moves, as the latest hint rated them
let opened; // the address's fields, until its match has arrived
let returnTo; // the button that opened the set-up or the review that has just ended

const seats = ({ players }) => [
  ...players.map((side) => [side, capital(side)]),
  [BOTH, "Both sides"],
];

export function open(game, fields) {
  offer(controls.side, seats(game));
  for (const choice of [controls.side, controls.level]) {
    choice.value = fields[choice.name]?.trim().toLowerCase();
    if (!choice.value) choice.selectedIndex = 0;
  }
  const holes = game.cells.map(({ name }) => [name, name]);
  const usual = ["", `The usual: ${goalName(game) ?? "any hole"}`];
  offer(controls.goal, [usual, ["any", "Any hole"], ...holes]);
  section.classList.toggle("puzzle", !game.players.length);
  keepAddress("play", { ...fields, game: game.game });
  opened = fields;
  table.open(game, fields);
}

export function close() {
  table.close();
  endAside();
}

function endAside() {
  if (setUp.active || review.active) returnTo = setUp.active ? controls.setUp : controls.review;
  setUp.end();
  review.end();
}

function halt() {
  thinking.cancel();
  forgetOutlook();
}

const enginesTurn = ({ position: { player } }) =>
  Boolean(player) && ![player, BOTH].includes(controls.side.value);

/** Shows a match, and then lets the engine answer if it is its turn. */
function arrive(match) {
  const kept = opened;
  [opened, hinted] = [undefined, []];
  endAside();
  halt();
  picker.forget();
  fill(find("#hint"));
  controls.goal.value = match.game.goal ?? "";
  table.board.side = controls.side.value;
  table.show(match);
  // Restore the focus, also after the browser's Back, but not after a press on the masthead.
  if (!document.activeElement.closest("header")) returnTo?.focus({ preventScroll: true });
  returnTo = undefined;
  if (kept?.setup) setUp.begin(seats(match.game), kept);
  else if (kept?.review && match.history.length) review.begin(kept);
  else if (enginesTurn(match)) thinking.run((signal) => answer(match, signal));
  else showOutlook(match, table.engine, takeBack);
  render();
}

/** Leaves the game for a set-up or a review, from which Back returns to it. */
function turnAside(begin) {
  halt();
  picker.cancel();
  stepAside();
  begin();
  render();
  table.board.reveal();
}

function left() {
  arrive(table.match);
  stepBack();
}

function seat(side) {
  if (side) controls.side.value = side;
}

/** Plays on from an earlier position of the game, for the side that is to move there. */
function resume(earlier) {
  leaveAddress();
  if (controls.side.value !== BOTH) seat(earlier.position.player);
  arrive(earlier);
}

function takeBack() {
  const { match, engine } = table;
  table.board.focus();
  table.request.run(async (signal) => resume(await lastWinnable(match, engine, signal)));
}

async function answer(match, signal) {
  const options = { ...table.engine, level: controls.level.value, step: true };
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
  if (review.active) return;
  table.request.next(() => {
    picker.press(legalMoves(), index);
    render();
  });
}

/** Whether the user has moved since so many moves. One move of the engine's does not count. */
function hasMoved(since) {
  const { position, history } = table.match;
  return history.length > since + (position.player === controls.side.value ? 1 : 0);
}

/** Takes back the user's last move, and the engine's moves since. */
async function undo(match, signal) {
  const earlier = await match.undo(signal);
  return enginesTurn(earlier) && earlier.history.length ? undo(earlier, signal) : earlier;
}

async function randomFirstMove(signal) {
  const fresh = await table.match.backTo(0, signal);
  const { moves } = fresh.position;
  return moves.length ? fresh.play(moves[Math.floor(Math.random() * moves.length)], signal) : fresh;
}

/** Shows a hint. A game whose default budget is 0 gets its maximum, or nothing would be proven. */
function hint(deep = !table.match.game.budget.default) {
  const { match } = table;
  const budget = deep ? match.game.budget.max : undefined;
  const lines = lookOf(match.game).arrows; // exact values, so each arrow has a true rank
  if (!legalMoves().length) return;
  thinking.run(async (signal) => {
    const best = await match.ask({ ...table.engine, budget, lines }, signal);
    hinted = hints.rate(match, best);
    table.board.sketch(sketchOf(hinted.slice(0, lines)));
    const deeper = !deep && (() => hint(true));
    fill(find("#hint"), hints.describe(match, best, hinted, { play, deeper }));
    find("#hint li").scrollIntoView({ block: "nearest" });
  });
}

function render() {
  const { match, model } = table;
  const versus = match.game.players.length && {
    side: controls.side.value,
    level: controls.level.value,
  };
  if (!opened) {
    keepAddress("play", { ...match.fields, ...versus, model, ...setUp.fields, ...review.fields });
  }
  const aside = setUp.active || review.active;
  for (const part of [form, find("#other-moves"), find("#outlook")]) part.hidden = aside;
  if (aside) return;
  annotate(legalMoves());
  picker.offerUnplaced(legalMoves);
  table.announce(standing(match), picker.remark || commentary(match, enginesTurn(match)));
  table.showStart();
  fill(
    find("#played"),
    match.history.map((name) => html("li", {}, name)),
  );
  const [label, act] = mainAct();
  say(controls.hint, label);
  enable(controls.hint, Boolean(act));
  enable(controls.undo, hasMoved(0) || table.justBegun);
  enable(controls.review, match.history.length > 0);
  find("#watch-from-here").href = addressOf("watch", { ...match.fields, model });
  find("#watch-from-here").hidden = match.position.done;
}

function annotate(moves) {
  const { match, request, board } = table;
  board.annotate((index) => {
    const { selected, movable, arriving } = picker.role(moves, index);
    const rated = hinted.find(({ action }) => action === arriving?.action);
    const roles = [selected ? "selected" : movable && "movable", arriving && "target"];
    return {
      open: !request.busy && (selected || movable || Boolean(arriving)),
      looks: [...roles, ...highlights(match, index)],
      notes: [
        selected && "selected",
        arriving && picker.begun && `move ${arriving.name}`,
        rated && `ranked ${rated.rank}`,
        match.position.check?.includes(index) && "in check",
      ],
    };
  });
}

/** The label of the first button, and what it does if it can do anything now. */
function mainAct() {
  const { match, request } = table;
  if (match.position.done && match.history.length) return ["Review the game", acts.review];
  if (enginesTurn(match) && !thinking.busy && !request.busy) return ["Ask the engine again", again];
  return ["Hint", legalMoves().length > 0 && !thinking.busy && (() => hint())];
}

const again = () => arrive(table.match);
const acts = {
  hint: () => (mainAct()[1] || render)(),
  undo: () => (table.justBegun ? table.bringBack() : hasMoved(0) && advance(undo)),
  random: () => table.beginWith(randomFirstMove),
  review() {
    turnAside(() => review.begin());
    review.focus();
  },
  setUp() {
    turnAside(() => setUp.begin(seats(table.match.game)));
    table.board.focus();
  },
  paste() {
    acts.setUp();
    find("#setting-up").elements.record.focus();
  },
};
for (const [name, act] of Object.entries(acts)) {
  onPress(controls[name], () => table.request.next(act));
}
for (const choice of [controls.side, controls.level, controls.model]) {
  choice.addEventListener("change", () => table.request.next(again));
}
controls.goal.addEventListener("change", ({ target: { value } }) =>
  table.request.next(() =>
    advance(({ game, start, history }, signal) =>
      Match.open(aimedAt(game, value), { state: start, history }, signal),
    ),
  ),
);
// A hint's buttons disappear when pressed, so move the focus to the Hint button.
find("#hint").addEventListener("click", () => controls.hint.focus({ preventScroll: true }));
section.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape" || !picker.begun) return;
  picker.cancel();
  render();
});
