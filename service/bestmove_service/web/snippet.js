// A piece of code under its title, with a button that copies it.

import { html } from "./dom.js";

const SAID_MS = 2000;

/** A titled block of code. If only a part is `shown`, the button still copies the whole. */
export function snippet(title, code, shown = code) {
  const text = html("pre", { tabindex: 0, role: "group", "aria-label": title }, shown);
  const button = html("button", { type: "button", "aria-label": `Copy ${title}` }, "Copy");
  let timer;
  button.addEventListener("click", async () => {
    button.textContent = await (navigator.clipboard?.writeText(code) ?? Promise.reject()).then(
      () => "Copied",
      () => {
        text.textContent = code;
        getSelection().selectAllChildren(text); // plain HTTP has no clipboard access
        return "Selected";
      },
    );
    clearTimeout(timer);
    timer = setTimeout(() => button.replaceChildren("Copy"), SAID_MS);
  });
  const heading = html("div", { class: "heading" }, html("h3", {}, title), button);
  return html("div", { class: "snippet" }, heading, text);
}
