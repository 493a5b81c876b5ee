// Shows the page's last request as something to copy. A token never appears in it.

import { traffic } from "./api.js";
import { fill, find } from "./dom.js";
import { snippet } from "./snippet.js";
import { shellWord } from "./words.js";

const REPLY_CHARACTERS = 20_000;

export function showExchanges() {
  traffic.addEventListener("exchange", ({ detail: exchange }) => {
    const { method, url, status, reply } = exchange;
    find("#frontends summary span").textContent =
      `${method} ${url.pathname} → ${status ?? "no reply"}`;
    fill(
      find("#snippets"),
      snippet("curl", asCurl(exchange)),
      snippet("fetch", asFetch(exchange)),
      reply && snippet("Reply", asLines(reply).slice(0, REPLY_CHARACTERS)),
    );
  });
}

function asCurl({ method, url, body, guarded }) {
  const words = [
    `curl ${method === (body ? "POST" : "GET") ? "" : `-X ${method} `}${shellWord(url.href)}`,
    guarded && '-H "Authorization: Bearer $BESTMOVE_TOKEN"',
    body && "-H 'Content-Type: application/json'",
    body && `-d ${shellWord(JSON.stringify(body))}`,
  ];
  return words.filter(Boolean).join(" \\\n  ");
}

function asFetch({ method, url, body, guarded }) {
  const headers = [
    body && '"Content-Type": "application/json"',
    guarded && 'Authorization: "Bearer " + token',
  ].filter(Boolean);
  const lines = [
    `const response = await fetch(${JSON.stringify(url.href)}, {`,
    `  method: "${method}",`,
    headers.length && `  headers: { ${headers.join(", ")} },`,
    body && `  body: JSON.stringify(${JSON.stringify(body)}),`,
    "});",
    "const reply = await response.json();",
  ];
  return lines.filter(Boolean).join("\n");
}

/** JSON with a line for each field, since a line for each cell of a board would hide them. */
function asLines(reply) {
  const fields = Object.entries(reply).map((pair) => pair.map((each) => JSON.stringify(each)));
  return `{\n${fields.map(([name, value]) => `  ${name}: ${value}`).join(",\n")}\n}`;
}
