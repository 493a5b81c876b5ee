// Fetches every version of a game.

import { call } from "../api.js";
import { callWithToken, may } from "../token.js";

const PAGE = 200;

/** A game's listing, with all its pages. A token adds the notes and the tags. */
export async function listAll(game, { signal, quiet = true }) {
  const get = (query, options) =>
    (may(game) ? callWithToken : call)("GET", `models/${game}?limit=${PAGE}${query}`, options);
  const listing = await get("", { signal, quiet });
  for (let page = listing.versions; page.length === PAGE; ) {
    ({ versions: page } = await get(`&before=${page.at(-1).version}`, { signal, quiet: true }));
    listing.versions = [...listing.versions, ...page];
  }
  return listing;
}

export const recordOf = ({ versions }, number) =>
  versions.find(({ version }) => version === number);
