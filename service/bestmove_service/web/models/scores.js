// Says what each score measures, and charts the scores by version.

import { chart } from "../curves.js";
import { html } from "../dom.js";
import { percent } from "../words.js";
import { factList, measuresOf } from "./facts.js";

const CHARTED = ["score", "strength"];

/** Explains and charts the scores. Only grades from the `live` version's exam are comparable. */
export function describeScores(versions, live) {
  const { grade } = live ?? versions[0];
  const comparable = versions
    .filter((each) => each.grade.exam === grade.exam)
    .toSorted((one, other) => one.version - other.version);
  const measures = measuresOf(grade);
  const axis = { unit: "version", first: comparable[0].version, last: 0, write: percent };
  const draw = ({ key, name }) => {
    const points = (records) => records.map((each) => [each.version, each.grade[key]]);
    return chart(`${name} by version`, [points(comparable), points(live ? [live] : [])], axis);
  };
  const charts =
    comparable.length > 1 && measures.filter(({ key }) => CHARTED.includes(key)).map(draw);
  const left = versions.length - comparable.length;
  const notes = [
    live && "The dot is the active version.",
    left && `${left} with a grade from another exam are left out.`,
  ];
  return [
    factList(
      measures.map(({ name, meaning }) => [name, meaning]),
      "meanings",
    ),
    charts &&
      html(
        "div",
        { class: "stack" },
        html("div", { class: "curves" }, charts),
        html("p", { class: "quiet" }, notes.filter(Boolean).join(" ")),
      ),
  ];
}
