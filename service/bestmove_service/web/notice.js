// The one message at the foot of the window.

import { button, fill, find, html, prose } from "./dom.js";

const notice = find("#notice");
let author;
let focusedBefore;

/**
 * Shows a message. With `retry` it has a button, which holds the focus until the message goes. A
 * `vital` one with a `retry` cannot be dismissed, since there is nothing else to see. A `link` is
 * a way on, as its text and its address, and a `text` is shown as it is.
 */
export function tell(message, { by, retry, vital, link, text } = {}) {
  withdraw(author);
  [author, focusedBefore] = [by, document.activeElement];
  const again = button("Try again", retry);
  const onward = link && html("a", { class: "button primary", href: link.href }, link.text);
  const dismiss = !(retry && vital) && button("Dismiss", () => withdraw(by));
  fill(
    notice,
    html("p", {}, prose(message)),
    text && html("pre", { tabindex: 0 }, text),
    again,
    onward,
    dismiss,
  );
  if (again) again.focus();
}

/** Removes the message, if `by` is its author. */
export function withdraw(by) {
  if (by !== author) return;
  if (notice.contains(document.activeElement)) focusedBefore.focus({ preventScroll: true });
  fill(notice);
}
