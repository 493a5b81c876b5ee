// Models: a game's versions, and with a token, the means to switch between them.

import { keepAddress } from "../address.js";
import { call } from "../api.js";
import { fill, find, onPress, say } from "../dom.js";
import { LatestRequest, Poll } from "../requests.js";
import { hasToken, offerToken, tokens } from "../token.js";
import { compare } from "./comparison.js";
import { hideOperations, showOperations } from "./operations.js";
import { activate, rollBack } from "./switching.js";
import { versionCard } from "./version.js";

const PAGE = 20;
const POLL_MS = 3000;
const request = new LatestRequest();
const poll = new Poll();
let game; // its id, while the view is open
let [aliases, versions] = [{}, []];

export function open(shown) {
  [game, aliases, versions] = [shown.game, {}, []];
  keepAddress("models", { game });
  offerToken(true);
  find("#older-versions").hidden = true;
  render(false);
  refresh();
  watchForNews();
}

export function close() {
  game = undefined;
  request.cancel();
  poll.stop();
  hideOperations();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

function refresh(quiet = false) {
  load([], quiet);
  if (hasToken()) showOperations(game);
  else hideOperations();
}

/** Someone else may have pushed or switched. */
function watchForNews() {
  const ask = (signal) => call("GET", `models/${game}?limit=1`, { signal, quiet: true });
  const gist = (page) => JSON.stringify([page.aliases, page.versions[0]?.version]);
  const heard = (page) =>
    request.busy || gist(page) === gist({ aliases, versions }) || refresh(true);
  poll.start(POLL_MS, ask, heard, () => {}); // the list stays, and a switch would be told the cause
}

/** Adds a page of versions to those that are `known`. */
function load(known, quiet) {
  const before = known.length ? `&before=${known.at(-1).version}` : "";
  request.run(
    async (signal) => {
      const page = await call("GET", `models/${game}?limit=${PAGE}${before}`, { signal, quiet });
      [aliases, versions] = [page.aliases, [...known, ...page.versions]];
      find("#older-versions").hidden = page.versions.length < PAGE;
      render();
    },
    { vital: !versions.length },
  );
}

const noModel = () => `No version is active. Make one with: bestmove train ${game} --push`;

function render(loaded = true) {
  const { active } = aliases;
  const focused = find("#versions").contains(document.activeElement);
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
  regainFocus(focused);
  find("#roll-back").hidden = !(hasToken() && active);
  say(find("#switched"), active ? `Version ${active} is active.` : loaded ? noModel() : "");
}

/** A button that had the focus is gone once the list is drawn again. */
function regainFocus(lost) {
  if (lost) find("#models h2").focus({ preventScroll: true });
}

/** The switch stays the last request that is shown, since it is the one worth copying. */
const settled = () => game && refresh(true);

find("#switch").addEventListener("close", () => regainFocus(!find("main :focus")));
onPress(find("#older-versions"), () => load(versions));
onPress(find("#roll-back"), () => rollBack(game, aliases.active, settled));
tokens.addEventListener("change", () => game && refresh());
