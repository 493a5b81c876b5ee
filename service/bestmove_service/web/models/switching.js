// The dialog that changes who is served what. A switch sends `expect`, so that it changes nothing
// if someone else has switched since the list was drawn.

import { call, Problem } from "../api.js";
import { knownGame } from "../catalogue.js";
import { enable, fill, find, html, onPress, onSubmit, prose } from "../dom.js";
import { tell, withdraw } from "../notice.js";
import { callWithToken } from "../token.js";
import { count, versionName } from "../words.js";
import { explainGate, mayForce, refusals } from "./gate.js";

const SECONDS = 120; // a stale grade is measured again first
const FIRST_SHARE = 10;
const UNKNOWN = "It is not known whether the change was made. To try again is safe.";
const dialog = find("#switch");
const form = find("form", dialog);
const { percent, auto, reason, confirm, cancel } = form.elements;
// {game, method, path, body, share, card}, and: `was`, the rollout as it was shown; `made(listing)`,
// whether the change is in force; and `done()`, the words that confirm it.
let request;

/** Fires `change` after each try, whatever came of it. */
export const switches = new EventTarget();

/** Removes the notice about an earlier try. */
export const forgetSwitch = () => withdraw(dialog);

export function activate(record, { aliases: { active }, rollout }) {
  const { game, version, gate } = record;
  const effect = active
    ? `It replaces version ${active} for every player.`
    : "It is then served to every player.";
  const completes = rollout ? " That completes its rollout." : "";
  begin(`Activate ${versionName(record)}`, "Activate", effect + completes, {
    game,
    method: "PUT",
    path: "aliases/active",
    body: { version, expect: active },
    was: rollout,
    card: record.card,
    made: ({ aliases }) => aliases.active === version,
    done: () => `Version ${version} is now active.`,
  });
  if (refusals(gate).length) refuse(gate.reasons);
}

export function rollBack(game, { aliases: { active }, rollback_to: target, rollout }) {
  const out = rollout?.version ?? active;
  begin(`Roll back from v${out} to v${target}`, "Roll back", takesOut(out, target), {
    game,
    method: "POST",
    path: "rollback",
    body: { expect: out },
    made: (now) => now.aliases.active === target && now.rollout?.version !== out,
    done: () => `Rolled back. Version ${target} now serves every player.`,
  });
}

/** Starts a rollout, or changes its share. */
export function rollOut(record, { aliases: { active }, rollout }) {
  const { game, version, gate } = record;
  const effect = `It serves this share of the players, and version ${active} the rest.`;
  begin(`Roll out ${versionName(record)}`, "Roll out", effect, {
    game,
    method: "PUT",
    path: "rollout",
    body: { version, expect: active },
    was: rollout,
    share: rollout?.percent ?? FIRST_SHARE,
    card: record.card,
    made: ({ rollout: now }) =>
      now?.version === version &&
      now.percent === percent.valueAsNumber &&
      Boolean(now.auto) === auto.checked,
    done: () => `Version ${version} now serves ${percent.valueAsNumber}% of the players.`,
  });
  auto.checked = Boolean(rollout?.auto);
  auto.parentElement.hidden = !knownGame(game).players.length; // a puzzle's player decides its games
  if (!rollout && refusals(gate).length) refuse(gate.reasons);
}

export function stopRollout(game, { aliases: { active }, rollout }) {
  const { version } = rollout;
  begin(`Stop rolling out v${version}`, "Stop the rollout", takesOut(version, active), {
    game,
    method: "DELETE",
    path: "rollout",
    body: { expect: version },
    made: (now) => !now.rollout && now.aliases.active !== version,
    done: () => `The rollout is stopped. Version ${active} now serves every player.`,
  });
}

const takesOut = (out, staying) =>
  `Version ${staying} then serves every player, and version ${out} fails the gate until forced.`;

function begin(title, verb, effect, change) {
  request = { ...change, effect };
  forgetSwitch();
  form.reset();
  find("h2", dialog).textContent = title;
  Object.assign(confirm, { textContent: verb, className: "primary", hidden: false });
  reason.required = false;
  percent.value = change.share ?? "";
  percent.disabled = percent.parentElement.hidden = change.share === undefined;
  [auto.parentElement.hidden, reason.parentElement.hidden] = [true, false];
  fill(find("#switch-verdict"), html("p", {}, effect));
  report("");
  dialog.showModal();
}

/** Shows a refusal, and offers force if allowed. A rollout's form stays: a lower share passes. */
function refuse(reasons) {
  const forcing = mayForce(request.game, reasons);
  if (forcing) {
    request.body.force = true;
    Object.assign(confirm, {
      textContent: percent.disabled ? "Force it live" : "Force the rollout",
      className: "danger",
    });
  } else if (percent.disabled) {
    confirm.hidden = reason.parentElement.hidden = true;
  }
  reason.required = forcing;
  fill(
    find("#switch-verdict"),
    html("p", {}, html("strong", {}, "The gate refuses this version.")),
    explainGate(request.game, reasons, request.card),
    forcing && html("p", {}, `You can force it, with a reason. ${request.effect}`),
  );
  report("");
  (forcing ? reason : cancel).focus();
}

const report = (text) => fill(find("#switch-news"), text ? prose(text) : []);

/** Locks the dialog while it waits for a reply, since the request cannot be taken back. */
function wait(waiting) {
  for (const button of [confirm, cancel]) enable(button, !waiting);
  form.ariaBusy = waiting;
}

function finish() {
  dialog.close();
  tell(request.done(), { by: dialog });
}

async function fail(problem) {
  if (!(problem instanceof Problem)) throw problem;
  let { message } = problem;
  // The change may have been made and its reply lost: in this try, or for a conflict, the last one.
  if (problem.passing || problem.code === "conflict") {
    const now = await look().catch(() => {});
    if (now && request.made(now)) return finish();
    if (problem.passing) message += ` ${now ? "The change has not been made." : UNKNOWN}`;
  }
  if (["conflict", "unauthorized"].includes(problem.code)) dialog.close(); // it cannot succeed now
  if (problem.code === "unauthorized") return; // the token's own form has said so
  if (!dialog.open) tell(message, { by: dialog });
  else if (problem.code === "gate_failed") refuse(problem.reasons);
  else report(message);
}

const look = () => call("GET", `models/${request.game}?limit=1`, { quiet: true });

/** Sends the change, after checking that the rollout is the same, which `expect` cannot do. */
async function send(body) {
  const { game, method, path, was } = request;
  if (was !== undefined && JSON.stringify((await look()).rollout) !== JSON.stringify(was)) {
    const detail = "Someone else has changed the rollout meanwhile. Nothing was changed.";
    throw new Problem({ status: 409, code: "conflict", detail });
  }
  try {
    await callWithToken(method, `models/${game}/${path}`, { body, seconds: SECONDS });
  } catch (problem) {
    if (problem.code !== "match_pending") throw problem;
    report(`It is playing its match, and has had ${count(problem.games, "game")}…`);
    await send(body);
  }
}

onSubmit(form, async () => {
  if (form.ariaBusy === "true" || confirm.hidden) return;
  const share = percent.disabled ? undefined : percent.valueAsNumber;
  const typed = { percent: share, auto: auto.checked || undefined };
  const sent = { ...request.body, ...typed, reason: reason.value.trim() || undefined };
  wait(true);
  report("Waiting for the server…");
  await send(sent).then(finish, fail);
  wait(false);
  switches.dispatchEvent(new Event("change"));
});
onPress(cancel, () => dialog.close());
dialog.addEventListener("cancel", (event) => form.ariaBusy === "true" && event.preventDefault());
