// Copies a game, as PGN or PDN where the game has one of those.

import { tell } from "../notice.js";
import { capital } from "../words.js";
import { writeRecord } from "./record.js";

const ENGINE = "bestmove";

/** `you` is the user's side, or both. */
export async function copyGame(match, you) {
  const { players } = match.game;
  const name = (side) => (players.includes(you) && side !== you ? ENGINE : "?");
  const tags = Object.fromEntries(players.map((side) => [capital(side), name(side)]));
  const text = writeRecord(match, {
    Event: "Casual game",
    Site: "?",
    Date: "????.??.??",
    Round: "-",
    ...tags,
  });
  try {
    await navigator.clipboard.writeText(text);
    tell("The game is copied.", { by: copyGame });
  } catch {
    tell("Select the game, and copy it:", { by: copyGame, text }); // plain HTTP has no clipboard access
  }
}
