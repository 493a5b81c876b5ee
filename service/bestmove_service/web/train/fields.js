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

/** `element` goes in the form. `changed()` gives a name and a value, unless that is the default. */
export function makeField(field) {
  const { make, read } = KINDS[field.kind];
  const control = make(field);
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

/** What does at a command line what this request to /training-runs does. */
export function asCommand({ game, name, method, seed, hyperparameters }) {
  const file = `${(name ?? game).replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || game}.onnx`;
  const settings = Object.entries({ method, seed, ...hyperparameters, name, out: file });
  const flags = settings.flatMap(([setting, value]) => {
    const flag = setting.replaceAll("_", "-");
    if (typeof value === "boolean") return value ? `--${flag}` : `--no-${flag}`;
    return value === undefined ? [] : [`--${flag}`, shellWord(`${value}`)];
  });
  return ["bestmove train", game, ...flags, "--push"].join(" ");
}
