// The dialog that activates a version or rolls back. Each sends `expect`, so that it changes
// nothing if someone else has switched since the list was drawn.

import { Problem } from "../api.js";
import { enable, fill, find, html, onPress, onSubmit, prose } from "../dom.js";
import { tell } from "../notice.js";
import { callWithToken } from "../token.js";
import { versionName } from "../words.js";
import { reasonList } from "./facts.js";

const SECONDS = 120; // a stale grade is measured again first
const dialog = find("#switch");
const form = find("form", dialog);
const { reason, confirm, cancel } = form.elements;
let request; // {method, path, body, settled}

/** `settled` is called after each try, whatever came of it. */
export function activate(record, active, settled) {
  const { game, version, gate } = record;
  const body = { version, expect: active };
  request = { method: "PUT", path: `models/${game}/aliases/active`, body, settled };
  const effect = active
    ? `It replaces version ${active} for every player.`
    : "It is then served to every player.";
  begin(`Activate ${versionName(record)}`, "Activate", effect);
  if (gate.reasons.some(({ code }) => code !== "stale_grade")) refuse(gate.reasons);
}

export function rollBack(game, active, settled) {
  request = { method: "POST", path: `models/${game}/rollback`, body: { expect: active }, settled };
  const effect = `This undoes the last switch. Version ${active} then fails the gate until forced.`;
  begin(`Roll back from v${active}`, "Roll back", effect);
}

function begin(title, verb, effect) {
  form.reset();
  find("h2", dialog).textContent = title;
  [confirm.textContent, confirm.className, reason.required] = [verb, "primary", false];
  fill(find("#switch-verdict"), html("p", {}, effect));
  report("");
  dialog.showModal();
}

function refuse(reasons) {
  request.body.force = true;
  [confirm.textContent, confirm.className, reason.required] = ["Force it live", "danger", true];
  fill(
    find("#switch-verdict"),
    html("p", {}, html("strong", {}, "The gate refuses this version.")),
    reasonList(reasons),
    html("p", {}, "An operate token can force it, with a reason."),
  );
  report("");
  reason.focus();
}

const report = (text) => fill(find("#switch-news"), text ? prose(text) : []);

/** The request cannot be taken back, so the dialog stays until it is answered. */
function wait(waiting) {
  for (const button of [confirm, cancel]) enable(button, !waiting);
  form.ariaBusy = waiting;
}

function fail(problem) {
  if (!(problem instanceof Problem)) throw problem;
  if (["conflict", "unauthorized"].includes(problem.code)) dialog.close(); // it cannot succeed now
  if (!dialog.open) tell(problem.message);
  else if (problem.code === "gate_failed") refuse(problem.reasons);
  else report(problem.message);
}

onSubmit(form, async () => {
  if (form.ariaBusy === "true") return;
  const { method, path, body, settled } = request;
  const sent = { ...body, reason: reason.value.trim() || undefined };
  wait(true);
  report("Waiting for the server…");
  await callWithToken(method, path, { body: sent, seconds: SECONDS }).then(
    () => dialog.close(),
    fail,
  );
  wait(false);
  settled();
});
onPress(cancel, () => dialog.close());
dialog.addEventListener("cancel", (event) => form.ariaBusy === "true" && event.preventDefault());
