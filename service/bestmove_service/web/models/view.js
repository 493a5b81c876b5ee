// Models: a game's versions, and with a token, the means to switch between them.

import { keepAddress } from "../address.js";
import { call } from "../api.js";
import { fill, find, onPress, say } from "../dom.js";
import { Errands } from "../errands.js";
import { hasToken, tokens } from "../token.js";
import { compare } from "./comparison.js";
import { hideOperations, showOperations } from "./operations.js";
import { activate, rollBack } from "./switching.js";
import { versionCard } from "./version.js";

export const needsToken = true;

const PAGE = 20;
const errands = new Errands();
let game; // its id, while the view is open
let [aliases, versions] = [{}, []];

export function open(shown) {
  [game, aliases, versions] = [shown.game, {}, []];
  keepAddress("models", { game });
  say(find("#switched"), "");
  find("#older-versions").hidden = true;
  render();
  refresh();
}

export function close() {
  game = undefined;
  errands.cancel();
  hideOperations();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

function refresh(quiet = false) {
  load([], quiet);
  if (hasToken()) showOperations(game);
  else hideOperations();
}

/** Adds a page of versions to those that are `known`. */
function load(known, quiet) {
  const before = known.length ? `&before=${known.at(-1).version}` : "";
  errands.run(async (signal) => {
    const page = await call("GET", `models/${game}?limit=${PAGE}${before}`, { signal, quiet });
    [aliases, versions] = [page.aliases, [...known, ...page.versions]];
    find("#older-versions").hidden = page.versions.length < PAGE;
    render();
  });
}

function render() {
  const { active } = aliases;
  const cards = versions.map((record) => {
    const others = versions.filter((other) => other !== record);
    const rival = others.find(({ version }) => version === active) ?? others[0];
    return versionCard(record, aliases, {
      compare: rival && (() => compare(versions, record, rival)),
      activate:
        hasToken() && record.version !== active && (() => activate(record, active, settled)),
    });
  });
  fill(find("#versions"), cards);
  find("#roll-back").hidden = !(hasToken() && active);
  say(find("#switched"), active ? `Version ${active} is active.` : "");
}

/** The switch stays the last request that is shown, since it is the one worth copying. */
function settled(reply) {
  if (!game) return;
  if (reply) find("#roll-back").focus(); // the button that was pressed is about to go
  refresh(true);
}

onPress(find("#older-versions"), () => load(versions));
onPress(find("#roll-back"), () => rollBack(game, aliases.active, settled));
tokens.addEventListener("change", () => game && refresh());
