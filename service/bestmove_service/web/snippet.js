// A piece of code under its title, with a button that copies it.

import { html } from "./dom.js";

export function snippet(title, code) {
  const text = html("pre", { tabindex: 0, role: "group", "aria-label": title }, code);
  const button = html("button", { type: "button", "aria-label": `Copy ${title}` }, "Copy");
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(text); // over plain HTTP a browser allows no more than this
    button.textContent = await (navigator.clipboard?.writeText(code) ?? Promise.reject()).then(
      () => "Copied",
      () => "Selected",
    );
  });
  const heading = html("div", { class: "heading" }, html("h3", {}, title), button);
  return html("div", { class: "snippet" }, heading, text);
}
