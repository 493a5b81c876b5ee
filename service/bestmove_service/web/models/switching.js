// The dialog that activates a version or rolls back. Each sends `expect`, so that it changes
// nothing if someone else has switched since the list was drawn.

import { Problem } from "../api.js";
import { enable, fill, find, html, onPress, onSubmit } from "../dom.js";
import { callWithToken } from "../token.js";
import { versionName } from "../words.js";
import { reasonList } from "./facts.js";

const SECONDS = 120; // a stale grade is measured again first
const dialog = find("#switch");
const form = find("form", dialog);
const { reason, confirm, cancel } = form.elements;
let errand; // {method, path, body, settled}

/** `settled` is called after each try, with the reply if it succeeded. */
export function activate(record, active, settled) {
  const { game, version, gate } = record;
  const body = { version, expect: active };
  errand = { method: "PUT", path: `models/${game}/aliases/active`, body, settled };
  begin(
    `Activate ${versionName(record)}`,
    "Activate",
    `It replaces version ${active} for every player.`,
  );
  if (gate.reasons.some(({ code }) => code !== "stale_grade")) refuse(gate.reasons);
}

export function rollBack(game, active, settled) {
  errand = { method: "POST", path: `models/${game}/rollback`, body: { expect: active }, settled };
  const effect = `This undoes the last switch. Version ${active} then fails the gate until it is forced.`;
  begin(`Roll back from v${active}`, "Roll back", effect);
}

function begin(title, verb, effect) {
  form.reset();
  find("h2", dialog).textContent = title;
  [confirm.textContent, confirm.className, reason.required] = [verb, "primary", false];
  explain(html("p", {}, effect));
  dialog.showModal();
}

const explain = (...parts) => fill(find("#switch-verdict"), parts);

function refuse(reasons) {
  errand.body.force = true;
  [confirm.textContent, confirm.className, reason.required] = ["Force it live", "danger", true];
  explain(
    html("p", {}, html("strong", {}, "The gate refuses this version.")),
    reasonList(reasons),
    html("p", {}, "An operate token can force it, with a reason."),
  );
  reason.focus(); // a second click must not force what the first only asked for
}

/** The request cannot be taken back, so the dialog stays until it is answered. */
function wait(waiting) {
  for (const button of [confirm, cancel]) enable(button, !waiting);
  form.ariaBusy = waiting;
}

onSubmit(form, async () => {
  if (form.ariaBusy === "true") return;
  const { method, path, body, settled } = errand;
  const sent = { ...body, reason: reason.value.trim() || undefined };
  wait(true);
  const slow = setTimeout(() => explain(html("p", {}, "Still waiting for the server…")), 1500);
  try {
    const reply = await callWithToken(method, path, { body: sent, seconds: SECONDS });
    dialog.close();
    settled(reply);
  } catch (problem) {
    if (!(problem instanceof Problem)) throw problem;
    if (problem.code === "gate_failed") refuse(problem.reasons);
    else explain(reasonList([problem]));
    dialog.showModal(); // a browser lets a second Escape close it
    settled();
  } finally {
    clearTimeout(slow);
    wait(false);
  }
});
onPress(cancel, () => dialog.close());
dialog.addEventListener("cancel", (event) => form.ariaBusy === "true" && event.preventDefault());
