// Builds elements. A child that is not an element becomes text, whoever wrote it.

export const find = (selector, within = document) => within.querySelector(selector);

/** `html("a", {href}, "text")`. A function listens for its event; false and null are left out. */
export const html = (tag, ...rest) => build(document.createElement(tag), ...rest);

export const svg = (tag, ...rest) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);

function build(element, attributes = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (present(value)) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Number.POSITIVE_INFINITY).filter(present));
  return element;
}

const drawnFrom = new WeakMap();

/** Fills an element with what `make()` gives, unless it already shows this `data`. */
export function redraw(element, data, make) {
  const text = JSON.stringify(data);
  if (drawnFrom.get(element) === text) return;
  drawnFrom.set(element, text);
  const focused = element.querySelector(":focus")?.textContent;
  fill(element, make());
  const controls = [...element.querySelectorAll("a, button")];
  controls.find(({ textContent }) => textContent === focused)?.focus({ preventScroll: true });
}

export const button = (text, click, kind) =>
  click && html("button", { type: "button", class: kind, click }, text);

const present = (value) => value !== false && value !== null && value !== undefined;

/** Turns text into children, with its `backquoted` parts as code elements. */
export const prose = (text) =>
  text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? html("code", {}, part) : part));

/** Sets an element's text only if it differs, since a screen reader repeats each change. */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Enables or disables a button with `aria-disabled`, which lets it keep the keyboard's focus. */
export function enable(button, enabled) {
  button.setAttribute("aria-disabled", !enabled);
}

export function onPress(button, act) {
  button.addEventListener("click", () => button.getAttribute("aria-disabled") === "true" || act());
}

export function onSubmit(form, act) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    act();
  });
}

/** Fills a select with `choices`, which are pairs of a value and its label. */
export function offer(select, choices, chosen = choices[0]?.[0]) {
  fill(
    select,
    choices.map(([value, label]) => html("option", { value }, label)),
  );
  select.value = chosen;
}

/** A table. On a phone, one of `records` has a line for each cell, and one of `figures` does not. */
export function table(headings, rows, kind = "records") {
  const cells = (row) => row.map((cell, at) => html("td", { "data-heading": headings[at] }, cell));
  const head = headings.map((heading) => html("th", { scope: "col" }, heading));
  const body = rows.map((row) => html("tr", {}, cells(row)));
  return html(
    "table",
    { class: kind },
    html("thead", {}, html("tr", {}, head)),
    html("tbody", {}, body),
  );
}
