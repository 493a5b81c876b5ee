// The one message at the foot of the window.

import { fill, find, html, prose } from "./dom.js";

const notice = find("#notice");
let author;
let focusedBefore;

/**
 * Shows a message. With `retry` it has a button, which holds the focus until the message goes. A
 * `vital` one with a `retry` cannot be dismissed, since there is nothing else to see.
 */
export function tell(message, { by, retry, vital } = {}) {
  withdraw(author);
  [author, focusedBefore] = [by, document.activeElement];
  const button = (text, click) => html("button", { type: "button", click }, text);
  const again = retry && button("Try again", retry);
  const dismiss = !(retry && vital) && button("Dismiss", () => withdraw(by));
  fill(notice, html("p", {}, prose(message)), again, dismiss);
  if (again) again.focus();
}

/** Removes the message, if `by` is its author. */
export function withdraw(by) {
  if (by !== author) return;
  if (notice.contains(document.activeElement)) focusedBefore.focus({ preventScroll: true });
  fill(notice);
}
