// The token, which lives in this module and nowhere else: a reload forgets it.

import { call, Problem } from "./api.js";
import { fill, find, onPress, onSubmit, prose } from "./dom.js";
import { tell } from "./notice.js";
import { LatestRequest } from "./requests.js";

const form = find("#token");
const { token: field, use, forget } = form.elements;
const request = new LatestRequest();
let token;

/** Fires `change` when a token is given or forgotten. */
export const tokens = new EventTarget();

export const hasToken = () => Boolean(token);

export function offerToken(wanted) {
  request.cancel();
  form.hidden = !wanted;
}

/** As `call`, with the token. One that has been revoked is forgotten. */
export async function callWithToken(method, path, options) {
  try {
    return await call(method, path, { ...options, token });
  } catch (problem) {
    if (problem.code === "unauthorized") {
      hold(undefined);
      tell(problem.message, { by: request });
    }
    throw problem;
  }
}

function hold(given) {
  token = given;
  field.value = "";
  field.parentElement.hidden = use.hidden = hasToken();
  forget.hidden = !hasToken();
  const note = token
    ? "The token is held in this tab's memory, until you reload."
    : "To switch or train models. `bestmove tokens create NAME --scope operate` makes one.";
  fill(find("p", form), prose(note));
  tokens.dispatchEvent(new Event("change"));
}

onSubmit(form, () =>
  request.run(async (signal) => {
    const given = field.value.trim().replace(/^Bearer\s+/i, "");
    if (!/^[!-~]+$/.test(given)) {
      const detail = "A token is one word of ASCII characters. Paste it with nothing around it.";
      throw new Problem({ status: 401, code: "unauthorized", detail });
    }
    await call("GET", "status", { token: given, signal, quiet: true });
    hold(given);
    forget.focus();
  }),
);
onPress(forget, () => {
  hold(undefined);
  field.focus();
});
hold(undefined);
