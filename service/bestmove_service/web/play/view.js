// Play: alone, against the engine, or for both sides.

import { addressOf, keepAddress, leaveAddress, stepAside, stepBack } from "../address.js";
import { lookOf } from "../board/looks.js";
import { MOVE_MS } from "../board/pieces.js";
import { enable, fill, find, offer, onPress, say } from "../dom.js";
import { LatestRequest, pause } from "../requests.js";
import { capital } from "../words.js";
import { sketchOf } from "./arrows.js";
import { copyGame } from "./copying.js";
import { Earlier } from "./earlier.js";
import * as hints from "./hint.js";
import { aimedAt, Match } from "./match.js";
import { listMoves, onStepKeys } from "./moves.js";
import { forgetOutlook, lastWinnable, showOutlook } from "./outlook.js";
import { Picker } from "./picker.js";
import { Review } from "./review.js";
import { BOTH, SetUp } from "./setup.js";
import { goalName, highlights, latestMove, prospect, standing } from "./standing.js";
import { Table } from "./table.js";

const section = find("#play");
const form = find("#playing");
const controls = form.elements;
const table = new Table(section, { pressed, lifted, dropped, hasMoved, render, halt, arrive });
const picker = new Picker(table, (move) => play(move));
const setUp = new SetUp(table, { changed: render, left, seat });
const review = new Review(table, { changed: render, left, resume });
const earlier = new Earlier(table, render);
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
  earlier.end();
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

const enginesTurn = ({ position: { player }, outcome }) =>
  Boolean(player) && !outcome && ![player, BOTH].includes(controls.side.value);

/** Shows a match. If it is the engine's turn, the engine moves only if it was `asked` to. */
function arrive(match, asked = false) {
  const kept = opened;
  opened = undefined;
  endAside();
  halt();
  earlier.end();
  picker.forget();
  forgetHint();
  controls.goal.value = match.game.goal ?? "";
  table.board.side = controls.side.value;
  table.show(match);
  // Restore the focus, also after the browser's Back, but not after a press on the masthead.
  if (!document.activeElement.closest("header")) returnTo?.focus({ preventScroll: true });
  returnTo = undefined;
  if (kept?.setup) setUp.begin(seats(match.game), kept);
  else if (kept?.review && match.played.length) review.begin(kept);
  else if (enginesTurn(match) && asked) thinking.run((signal) => answer(match, signal));
  else showOutlook(match, table.engine, takeBack);
  render();
}

function forgetHint() {
  hinted = [];
  fill(find("#hint"));
}

/** Makes ready to show an earlier position, or the latest again. The engine goes on thinking. */
function lookBack(look) {
  if (setUp.active || !table.match?.played.length) return;
  if (!enginesTurn(table.match)) thinking.cancel();
  picker.forget();
  forgetHint();
  look();
}

function pick(ply) {
  lookBack(() => earlier.show(ply + 1));
  table.board.reveal();
}

/** Leaves the game for a set-up or a review, from which Back returns to it. */
function turnAside(begin) {
  halt();
  earlier.end();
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
function resume(match) {
  leaveAddress();
  if (controls.side.value !== BOTH) seat(match.position.player);
  arrive(match);
}

function takeBack() {
  const { match, engine } = table;
  table.board.focus();
  table.request.run(async (signal) => resume(await lastWinnable(match, engine, signal)));
}

async function answer(match, signal) {
  const options = { ...table.engine, level: controls.level.value, step: true };
  const [best] = await Promise.all([match.ask(options, signal), pause(MOVE_MS, signal)]);
  arrive(match.after(best, best.next), true);
}

/** Goes on to the match that `next(match, signal)` makes of the present one. */
function advance(next, asked = false) {
  const { match } = table;
  halt();
  table.request.run(async (signal) => arrive(await next(match, signal), asked));
}

const play = (move) => advance((match, signal) => match.play(move, signal), true);

function legalMoves() {
  const { match } = table;
  return enginesTurn(match) || match.outcome || earlier.match ? [] : match.position.moves;
}

function pressed(index) {
  if (setUp.active) return setUp.press(index);
  if (review.active) return;
  table.request.next(() => {
    picker.press(legalMoves(), index);
    render();
  });
}

function lifted(index) {
  if (table.request.busy) return;
  picker.lift(index);
  render();
}

function dropped(from, to) {
  const moves = !table.request.busy && picker.drop(legalMoves(), from, to);
  render();
  return moves;
}

const isYours = ({ player }) => !player || [player, BOTH].includes(controls.side.value);

/** Whether the user has moved since so many moves. */
function hasMoved(since) {
  return table.match.played.slice(since).some(isYours);
}

/** Takes back a result, or else the user's last move and the engine's moves since. */
async function undo(match, signal) {
  if (match.result) return match.endedBy(undefined);
  const before = await match.undo(signal);
  return isYours(match.played.at(-1)) ? before : undo(before, signal);
}

const mayUndo = () => hasMoved(0) || Boolean(table.match.result);

/** The user's side gives up; for both sides, the one that is to move. */
function resign() {
  const { match } = table;
  const loser = controls.side.value === BOTH ? match.position.player : controls.side.value;
  arrive(
    match.endedBy(
      match.game.players.find((side) => side !== loser),
      true,
    ),
  );
  table.board.reveal();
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
    find("#hint").parentElement.scrollTop = 0;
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
    keepAddress("play", { ...match.address, ...versus, model, ...setUp.fields, ...review.fields });
  }
  const aside = setUp.active || review.active;
  for (const part of [form, find("#other-moves"), find("#outlook")]) part.hidden = aside;
  if (aside) return;
  const shown = earlier.match ?? match;
  const look = lookOf(match.game);
  annotate(shown, legalMoves());
  if (!table.request.busy && !picker.asking) table.board.settle();
  picker.offerUnplaced(legalMoves);
  table.announce(
    earlier.match ? "Looking back" : standing(match, controls.side.value),
    commentary(),
  );
  table.showStart();
  listMoves(find("#played"), match, { current: shown.played.length - 1, pick });
  const [label, act] = mainAct();
  say(controls.hint, label);
  enable(controls.hint, Boolean(act));
  enable(controls.undo, mayUndo() || table.justBegun);
  enable(controls.resign, !match.outcome && match.played.length > 0);
  for (const each of [controls.review, controls.copy]) enable(each, match.played.length > 0);
  say(controls.copy, look.record ? `Copy ${look.record.name}` : "Copy the moves");
  controls.flip.hidden = !look.near;
  find("#watch-from-here").href = addressOf("watch", { ...match.fields, model });
  find("#watch-from-here").hidden = match.position.done;
}

/** The line under the heading. */
function commentary() {
  const { match } = table;
  if (earlier.match)
    return `${latestMove(earlier.match) || "This is the start."} The game stays as it is.`;
  const back = table.justBegun && "Undo brings your last game back.";
  return (
    picker.remark ||
    [latestMove(match), prospect(match, enginesTurn(match)), back].filter(Boolean).join(" ")
  );
}

function annotate(match, moves) {
  const { request, board } = table;
  board.annotate((index) => {
    const { selected, movable, arriving, also } = picker.role(moves, index);
    const rated = hinted.find(({ action }) => action === arriving?.action);
    const roles = [selected ? "selected" : movable && "movable", arriving && "target"];
    return {
      open: !request.busy && (selected || movable || Boolean(arriving)),
      also: !request.busy && also,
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
  if (earlier.match) return ["Back to the last move", () => earlier.show(Infinity)];
  if (match.outcome && match.played.length) return ["Review the game", acts.review];
  if (enginesTurn(match) && !thinking.busy && !request.busy) {
    return ["Let the engine move", () => arrive(match, true)];
  }
  return ["Hint", legalMoves().length > 0 && !thinking.busy && (() => hint())];
}

/** Takes up a new side, level or model. Only at the opening does a new side make the engine move. */
function reseat({ target }) {
  const { match } = table;
  const opening = !match.played.length && match.start === match.game.opening;
  const waited = enginesTurn(match) && thinking.busy;
  arrive(match.with({}), target === controls.side ? opening : waited);
}

const acts = {
  hint: () => (mainAct()[1] || render)(),
  undo: () =>
    table.justBegun && !table.match.result ? table.bringBack() : mayUndo() && advance(undo),
  resign,
  copy: () => copyGame(table.match, controls.side.value),
  flip() {
    table.board.flipped = !table.board.flipped;
    forgetHint();
    picker.cancel();
    table.board.showPosition(table.match.game, (earlier.match ?? table.match).position);
    render();
    table.board.reveal();
  },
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
  choice.addEventListener("change", (event) => table.request.next(() => reseat(event)));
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
onStepKeys(section, (plies) =>
  review.active ? review.step(plies) : lookBack(() => earlier.step(plies)),
);
section.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape" || !picker.begun) return;
  picker.cancel();
  render();
});
