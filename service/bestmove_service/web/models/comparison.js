// Two versions side by side.

import { drawCurves } from "../curves.js";
import { fill, find, html, offer, onPress } from "../dom.js";
import { versionName } from "../words.js";
import { allFacts } from "./facts.js";

const dialog = find("#comparison");
const { left, right, cancel } = find("form", dialog).elements;
let records;

/** Opens the dialog that compares `versions`, with `first` and `second` selected. */
export function compare(versions, first, second) {
  records = versions;
  const choices = versions.map((record, index) => [index, versionName(record)]);
  offer(left, choices, versions.indexOf(first));
  offer(right, choices, versions.indexOf(second));
  render();
  dialog.showModal();
}

function render() {
  const pair = [records[left.value], records[right.value]];
  const facts = pair.map((record) => new Map(allFacts(record)));
  const rows = [...new Set(facts.flatMap((each) => [...each.keys()]))].map((name) => {
    const texts = facts.map((each) => each.get(name) ?? "–");
    return html(
      "tr",
      { class: texts[0] === texts[1] ? "same" : "different" },
      html("th", { scope: "row" }, name),
      texts.map((text) => html("td", {}, text)),
    );
  });
  const heads = pair.map(({ version }, at) =>
    html("th", { scope: "col", class: `series-${at}` }, `v${version}`),
  );
  const head = html("thead", {}, html("tr", {}, html("th", { scope: "col" }, "Version"), heads));
  fill(
    find("#compared"),
    drawCurves(pair.map(({ card }) => card.curve)),
    html("table", { class: "comparison" }, head, html("tbody", {}, rows)),
  );
}

left.addEventListener("change", render);
right.addEventListener("change", render);
onPress(cancel, () => dialog.close());
