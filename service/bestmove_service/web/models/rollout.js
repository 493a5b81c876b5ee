// How a rollout is doing.

import { button, html, table } from "../dom.js";
import { may, whyNot } from "../token.js";
import { moment, signed } from "../words.js";
import { recordOf } from "./listing.js";
import { activate, rollOut, stopRollout } from "./switching.js";
import { versionLink } from "./version.js";

export const VERDICTS = {
  too_early: "It is too early to tell.",
  worse: "It is clearly worse.",
  not_worse: "It is not worse.",
};
const Z = 1.96;

/** The rollout of a listing. Its `progress` comes only with a token. */
export function drawRollout(game, listing, progress) {
  const { version, percent, auto } = listing.rollout;
  const record = recordOf(listing, version);
  const until = progress?.expires_at ? `, by ${moment(progress.expires_at)}` : "";
  const mode = auto
    ? `It is automatic: it climbs as games are reported, and is activated or stopped by itself${until}.`
    : "It stays there until someone changes it.";
  return [
    html("h3", {}, "Rolling out ", record ? versionLink(record) : `v${version}`),
    html("p", {}, `Version ${version} serves ${percent}% of the players. ${mode}`),
    progress
      ? results(progress)
      : html("p", { class: "quiet" }, whyNot(game, "promote", "see its results")),
    may(game, "promote") &&
      record &&
      html(
        "div",
        { class: "buttons" },
        button("Change the share", () => rollOut(record, listing)),
        button("Activate it now", () => activate(record, listing)),
        button("Stop the rollout", () => stopRollout(game, listing)),
      ),
  ];
}

function results({ verdict, results: levels, ...progress }) {
  if (!levels.length) return html("p", { class: "quiet" }, "No games have been reported yet.");
  const rows = Object.values(Object.groupBy(levels, ({ version }) => version)).flatMap((own) =>
    (own.length > 1 ? [total(own), ...own] : own).map(({ version, level, games, score }) => [
      `v${version}`,
      level,
      games.toLocaleString("en"),
      `${points(score)}%`,
      `${interval(score, games).map(points).join(" to ")}%`,
    ]),
  );
  const headings = ["Version", "Level", "Games", "Score", "95% interval"];
  return [
    html("p", {}, html("strong", {}, VERDICTS[verdict]), " ", describeDifference(progress)),
    html("div", { class: "scrolling", tabindex: 0 }, table(headings, rows, "figures")),
  ];
}

export function describeDifference({ version, difference }) {
  if (!difference) return "No games of the two versions compare yet.";
  const { score, low, high } = difference;
  const range = [low, high].map((share) => signed(points(share))).join(" to ");
  const gap = `${points(Math.abs(score))} points ${score < 0 ? "less" : "more"}`;
  return `At the same levels, v${version} scored ${gap} than the active version (${range}).`;
}

const points = (share) => Number((100 * share).toFixed(1));

function total(levels) {
  const sum = (of) => levels.reduce((so, level) => so + of(level), 0);
  const games = sum((level) => level.games);
  const score = sum((level) => level.games * level.score) / games;
  return { version: levels[0].version, level: "all", games, score };
}

/** Wilson's interval. Draws would make the true one narrower. */
function interval(score, games) {
  const reach = Z * Math.sqrt(games * score * (1 - score) + (Z * Z) / 4);
  return [-reach, reach].map((side) => (games * score + (Z * Z) / 2 + side) / (games + Z * Z));
}
