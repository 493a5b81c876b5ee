// Two versions side by side.

import { drawCurves } from "../curves.js";
import { fill, find, html, offer, onPress } from "../dom.js";
import { percent, versionName } from "../words.js";
import { allFacts, lead } from "./facts.js";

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
    html("p", { class: "verdict", role: "status" }, whichIsBetter(pair)),
    drawCurves(pair.map(({ card }) => card.curve)),
    html("table", { class: "comparison" }, head, html("tbody", {}, rows)),
  );
}

/** Says which is better: by their own match, or else by their ratings, or else by the exam. */
function whichIsBetter(pair) {
  const said = (better, why) => [html("strong", {}, better), ` ${why}`];
  const winner = (record) => `Version ${record.version} is better.`;
  const [LEVEL, [first, second]] = ["Neither is clearly better.", pair];
  if (first === second) return "Choose two different versions.";
  for (const [one, other] of [pair, pair.toReversed()]) {
    const { match } = one.gate;
    if (match?.against !== other.version) continue;
    const games = `won ${match.wins}, drew ${match.draws} and lost ${match.losses}`;
    const better = one.gate.gain || match.low > 0 ? one : match.high < 0 && other;
    return said(
      better ? winner(better) : LEVEL,
      `In the gate's match, v${one.version} ${games}: ${lead(match)}.`,
    );
  }
  if (first.rating && second.rating) {
    const better = pair.find(({ rating }, at) => rating.low > pair[1 - at].rating.high);
    const ratings = pair.map(({ version, rating }) => `v${version} at ${lead(rating)}`);
    return said(
      better ? winner(better) : LEVEL,
      `The gate's matches put ${ratings.join(", and ")}.`,
    );
  }
  if (first.grade.exam !== second.grade.exam) {
    return said(
      "It is not known which is better.",
      "They sat different exams, and played no match.",
    );
  }
  const scores = pair.map(({ version, grade }) => `v${version} scores ${percent(grade.score)}`);
  const [higher, lower] = pair.toSorted((one, other) => other.grade.score - one.grade.score);
  const ahead = higher.grade.score > lower.grade.score;
  return said(
    ahead ? `Version ${higher.version} scores higher.` : LEVEL,
    `In the exam, ${scores.join(", and ")}.`,
  );
}

left.addEventListener("change", render);
right.addEventListener("change", render);
onPress(cancel, () => dialog.close());
