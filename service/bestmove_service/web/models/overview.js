// All games at a glance: what is live, how good it is, and any rollout.

import { addressOf } from "../address.js";
import { call } from "../api.js";
import { knownGame } from "../catalogue.js";
import { html, table } from "../dom.js";
import { callWithToken, hasToken } from "../token.js";
import { percent } from "../words.js";
import { lead } from "./facts.js";
import { recordOf } from "./listing.js";
import { VERDICTS } from "./rollout.js";
import { versionLink } from "./version.js";

/** Each game's active record and its rollout, whose `verdict` needs a token. */
export async function fetchOverview({ signal, quiet }) {
  const aside = { signal, quiet: true };
  const [{ games }, status] = await Promise.all([
    call("GET", "models?limit=1", { signal, quiet }),
    hasToken() && callWithToken("GET", "status", aside),
  ]);
  const summarise = async (listing) => {
    const { game, aliases, rollout } = listing;
    const older = () => call("GET", `models/${game}/${aliases.active}`, aside);
    const active = aliases.active && (recordOf(listing, aliases.active) ?? (await older()));
    return { game, active, rollout, verdict: status?.rollouts?.[game]?.verdict };
  };
  return Promise.all(games.map(summarise));
}

export function drawOverview(games) {
  const row = ({ game, active, rollout, verdict }) => [
    html("a", { href: addressOf("models", { game }) }, knownGame(game)?.title ?? game),
    active ? versionLink(active) : "None yet",
    active && percent(active.grade.score),
    active?.rating && lead(active.rating),
    rollout && [
      `v${rollout.version} has ${rollout.percent}% of the players`,
      rollout.auto && ", and climbs by itself",
      verdict && `. ${VERDICTS[verdict]}`,
    ],
  ];
  return table(["Game", "Live version", "Exam score", "Rating", "Rollout"], games.map(row));
}
