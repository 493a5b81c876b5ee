// A field for each hyperparameter that /training-methods describes, and the command they come to.

import { html } from "../dom.js";
import { label, shellWord } from "../words.js";

const BETWEEN_WIDTHS = String.raw`[\s,;x×\-]+`;
// No width starts with 0, so that "1,024" is refused, and not read as two layers.
const WIDTHS = String.raw`[\s\[\(]*[1-9]\d*(${BETWEEN_WIDTHS}[1-9]\d*)*[\s,\]\)]*`;

const number = (step) => ({
  make: ({ min, max, default: value }) =>
    html("input", { type: "number", min, max, step, value, required: true }),
  read: (input) => input.valueAsNumber,
  fault: (value, { min, above_min }) => above_min && value === min && `It must be above ${min}.`,
});

const KINDS = {
  integer: number(1),
  number: number("any"),
  widths: {
    make: (field) =>
      html("input", {
        value: field.default.join(", "),
        pattern: WIDTHS,
        title: "A whole number for each layer, such as 64, 64",
        required: true,
      }),
    read: (input) => (input.value.match(/\d+/g) ?? []).map(Number),
    excess: (widths, { max, layers }) =>
      (widths.length > layers || Math.max(...widths) > max) &&
      `The server trains up to ${layers} layers of ${max}. The command allows more.`,
  },
  boolean: {
    make: (field) => html("input", { type: "checkbox", checked: field.default }),
    read: (input) => input.checked,
  },
  choice: {
    make: (field) =>
      html(
        "select",
        {},
        field.choices.map((each) => html("option", { selected: each === field.default }, each)),
      ),
    read: (select) => select.value,
  },
};

/**
 * `element` goes in the form. `changed()` gives a name and a value, unless that is the default.
 * `edits` holds what the user has put in fields, by name, and outlasts them.
 */
export function makeField(field, edits) {
  const { make, read, fault, excess } = KINDS[field.kind];
  const control = make(field);
  const held = field.kind === "boolean" ? "checked" : "value";
  const check = () => {
    const [wrong, tooMuch] = [fault, excess].map((each) => each?.(read(control), field));
    control.setCustomValidity(wrong || tooMuch || "");
    control.toggleAttribute("data-excess", Boolean(tooMuch));
  };
  if (edits.has(field.name)) control[held] = edits.get(field.name);
  check();
  control.addEventListener("input", () => {
    edits.set(field.name, control[held]);
    check();
  });
  const meaning = html("small", { id: `meaning-${field.name}`, class: "quiet" }, field.meaning);
  control.setAttribute("aria-describedby", meaning.id);
  const caption = html(
    "label",
    { class: field.kind === "boolean" && "check" },
    label(field.name),
    control,
  );
  return {
    element: html("div", {}, caption, meaning),
    changed: () => (`${read(control)}` === `${field.default}` ? [] : [[field.name, read(control)]]),
  };
}

/** The `bestmove train` command that is equivalent to a request to /training-runs. */
export function asCommand({ game, name, from, method, seed, hyperparameters }) {
  const file = `${(name ?? game).replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || game}.onnx`;
  const settings = Object.entries({ from, method, seed, ...hyperparameters, name, out: file });
  const flags = settings.flatMap(([setting, value]) => {
    const flag = setting.replaceAll("_", "-");
    if (typeof value === "boolean") return value ? `--${flag}` : `--no-${flag}`;
    return value === undefined ? [] : [`--${flag}`, shellWord(`${value}`)];
  });
  return ["bestmove train", game, ...flags, "--push"].join(" ");
}
