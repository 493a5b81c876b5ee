// The games that the service plays.

import { call } from "./api.js";

export let games = [];

export async function loadGames(signal) {
  ({ games } = await call("GET", "games", { signal }));
}

export const knownGame = (id) => games.find(({ game }) => game === id);

/** Finds a game by its id, asking the server about other spellings. */
export async function findGame(id, signal) {
  if (knownGame(id)) return knownGame(id);
  return knownGame((await call("POST", "valid-actions", { body: { game: id }, signal })).game);
}
