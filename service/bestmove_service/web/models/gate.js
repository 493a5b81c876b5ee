// Why the gate refuses a version, and what to try.

import { addressOf } from "../address.js";
import { html, prose } from "../dom.js";
import { may } from "../token.js";

export const GATE =
  "The gate lets a version go live only if it passes the game's exam, and is no weaker than the " +
  "active one. A gain is clearly stronger.";
const UNTAUGHT = "It has learned too little to tell a won position from a lost one.";
const WEAK = ["below_floor", "worse_than_active", "worse_than_best"];
const ADVICE = {
  wrong_scale: "Export it again with its outputs on that scale.",
  rolled_back: "Find out what was wrong with it, and train a new version.",
  rules_changed: "Train a new model for the game as it is now.",
};

/** The gate's reasons, less those that a switch resolves: a stale grade, an unplayed match. */
export const refusals = ({ reasons }) =>
  reasons.filter(({ code }) => !["stale_grade", "unplayed"].includes(code));

/** The gate's verdict, as a phrase to follow "It". */
export function standing(gate) {
  if (gate.passed) return gate.gain ? "passes the gate, and is a gain" : "passes the gate";
  return refusals(gate).length ? "fails the gate" : "has no verdict yet";
}

export const mayForce = (game, reasons) =>
  may(game, "operate") && !reasons.some(({ code }) => code === "rules_changed");

/** The reasons, and advice. If the `card` shows that bestmove trained it, no export is at fault. */
export function explainGate(game, given, card) {
  const untaught = ({ code }) => code === "wrong_scale" && card?.training?.rounds;
  const reasons = given.map((each) =>
    untaught(each) ? { code: WEAK[0], detail: UNTAUGHT } : each,
  );
  const codes = reasons.map(({ code }) => code);
  const link = html(
    "a",
    { href: addressOf("train", { game, from: "active" }) },
    "start from the active version",
  );
  const advice = [
    ...codes.filter((code) => Object.hasOwn(ADVICE, code)).map((code) => `${ADVICE[code]} `),
    codes.some((code) => WEAK.includes(code)) && [
      "For a stronger model, ",
      link,
      ", give it more rounds, or try another seed.",
    ],
  ].filter(Boolean);
  return [
    reasons.length > 0 &&
      html(
        "ul",
        { class: "reasons" },
        reasons.map(({ detail }) => html("li", {}, prose(detail))),
      ),
    advice.length > 0 && html("p", { class: "advice" }, advice),
  ];
}
