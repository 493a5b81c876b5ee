// The token, which lives in this module and nowhere else: a reload forgets it.

import { call, Problem } from "./api.js";
import { fill, find, html, onPress, onSubmit, prose } from "./dom.js";
import { tell } from "./notice.js";
import { LatestRequest } from "./requests.js";

const form = find("#token");
const { token: field, use, forget } = form.elements;
const request = new LatestRequest();
let token;
let bearer; // what the service says of it: {name, scopes, games}

/** Fires `change` when a token is given or forgotten. */
export const tokens = new EventTarget();

export const hasToken = () => Boolean(token);

/** Whether the token is for this game, and has the scope if one is named. */
export const may = (game, scope) =>
  hasToken() &&
  (bearer.games?.includes(game) ?? true) &&
  (!scope || bearer.scopes.includes(scope) || bearer.scopes.includes("operate"));

/** Why the token may not do something, such as "train", that takes a scope; else nothing. */
export function whyNot(game, scope, what) {
  if (!hasToken()) return `To ${what}, give a token with the scope ${scope}.`;
  if (!may(game)) return `This token is for ${bearer.games.join(", ")} only, and not for ${game}.`;
  return may(game, scope) ? "" : `This token may not ${what}. That takes the scope ${scope}.`;
}

/** Shows the token's form in a `place`, or else hides it. */
export function offerToken(place) {
  request.cancel();
  form.hidden = !place;
  if (place) place.append(form);
}

/** As `call`, with the token. One that has been revoked is forgotten. */
export async function callWithToken(method, path, options) {
  try {
    return await call(method, path, { ...options, token });
  } catch (problem) {
    if (problem.code === "unauthorized") {
      hold(undefined);
      tell(`${problem.message.split(/(?<=\.) /)[0]} Give another token to go on.`, { by: request });
    }
    throw problem;
  }
}

const ABLE = {
  publish: "train",
  promote: "activate and roll out",
  report: "report games",
  operate: "do everything",
};

function describe({ name, scopes, games }) {
  const able = scopes.map((scope) => `${ABLE[scope]} (${scope})`).join(" and ");
  const where = games ? `, in ${games.join(", ")} only` : "";
  return ["The token ", html("strong", {}, name), ` may ${able}${where}. A reload forgets it.`];
}

function hold(given, known) {
  [token, bearer] = [given, known];
  field.value = "";
  field.parentElement.hidden = use.hidden = hasToken();
  forget.hidden = !hasToken();
  const how = "To switch or train models. `bestmove tokens create NAME --scope operate` makes one.";
  fill(find("p", form), token ? describe(bearer) : prose(how));
  tokens.dispatchEvent(new Event("change"));
}

onSubmit(form, () =>
  request.run(async (signal) => {
    const given = field.value.trim().replace(/^Bearer\s+/i, "");
    if (!/^[!-~]+$/.test(given)) {
      const detail = "A token is one word of ASCII characters. Paste it with nothing around it.";
      throw new Problem({ status: 401, code: "unauthorized", detail });
    }
    hold(given, (await call("GET", "status", { token: given, signal, quiet: true })).token);
    forget.focus();
  }),
);
onPress(forget, () => {
  hold(undefined);
  field.focus();
});
hold(undefined);
