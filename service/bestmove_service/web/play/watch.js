// Watch: the engine plays by itself.

import { keepAddress } from "../address.js";
import { enable, find, onPress, say } from "../dom.js";
import { LatestRequest } from "../requests.js";
import { capital } from "../words.js";
import { listMoves } from "./moves.js";
import { ending, goalName, highlights, latestMove, standing } from "./standing.js";
import { Table } from "./table.js";

const PAUSES_MS = [2000, 1200, 700, 350, 120]; // by the speed's slider
const controls = find("#watching").elements;
const table = new Table(find("#watch"), { render, halt, arrive });
const thinking = new LatestRequest(() => table.match && render());
let running = false;
let timer;
let proof; // {line}: the rest of a proven line, which a weak model may not find again
let reasoning; // how the latest move was chosen

export function open(game, fields) {
  controls.search.checked = fields.search ? fields.search === "on" : game.budget.default > 0;
  keepAddress("watch", { ...fields, game: game.game });
  table.open(game, fields);
}

export const close = () => table.close();

function halt() {
  running = false;
  clearTimeout(timer);
  thinking.cancel();
}

function arrive(match) {
  const goal = goalName(match.game) ? `, to leave one peg on ${goalName(match.game)}` : "";
  [proof, reasoning] = [undefined, `Press Start, and the engine plays by itself${goal}.`];
  table.show(match);
}

/** Plays a move, and if it is to `keepOn`, the next one after a pause. */
function step(keepOn) {
  const { match } = table;
  clearTimeout(timer);
  thinking.run(async (signal) => {
    running = keepOn;
    render();
    try {
      table.show(await (proof?.line.length ? follow(match, signal) : think(match, signal)));
    } finally {
      if (!signal.aborted) running = false;
    }
    running = keepOn && !table.match.position.done;
    if (running) timer = setTimeout(step, PAUSES_MS[controls.speed.value - 1], true);
  });
}

async function think(match, signal) {
  const { default: usual, max } = match.game.budget;
  const searching = usual ? undefined : max;
  const budget = controls.search.checked ? searching : 0;
  const answer = await match.ask({ ...table.engine, budget, step: true }, signal);
  proof = answer.proven && { line: answer.line.slice(1) };
  reasoning = proof
    ? `The engine has proven ${result(match, answer)}, and keeps to its line.`
    : `The engine chose ${answer.name}.`;
  return match.after(answer, answer.next);
}

function result({ game, position: { player } }, { proven }) {
  if (!player) return proven === "win" ? "a win" : "that this cannot be won";
  if (proven === "draw") return "that this move draws";
  const winner = game.players.find((side) => (side === player) === (proven === "win"));
  return `a win for ${capital(winner)}`;
}

async function follow(match, signal) {
  const [action, ...line] = proof.line;
  const next = await match.play(match.moveFor(action), signal);
  proof = { line };
  return next;
}

function render() {
  const { match, model } = table;
  const { done } = match.position;
  table.board.annotate((index) => ({ looks: highlights(match, index) }));
  table.announce(standing(match), done ? `${latestMove(match)} ${ending(match)}` : reasoning);
  table.showStart();
  say(controls.run, running ? "Pause" : "Start");
  enable(controls.run, !done);
  enable(controls.step, !done && !thinking.busy && !running);
  listMoves(find("#moves"), match);
  keepAddress("watch", { ...match.fields, model, search: controls.search.checked ? "on" : "off" });
}

/** Starts playing, once any restart in progress has finished. */
const start = (keepOn) => table.request.next(() => table.match.position.done || step(keepOn));

onPress(controls.run, () => {
  if (!running) return start(true);
  halt();
  render();
});
onPress(controls.step, () => start(false));
for (const choice of [controls.model, controls.search]) {
  choice.addEventListener("change", () => {
    [proof, reasoning] = [undefined, "It will think afresh."];
    thinking.cancel();
    if (running) step(true);
    else render();
  });
}
