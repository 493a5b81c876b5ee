// Shows the page's last request as something to copy. A token never appears in it.

import { traffic } from "./api.js";
import { fill, find } from "./dom.js";
import { snippet } from "./snippet.js";
import { count, shellWord } from "./words.js";

const FIELD_CHARACTERS = 10_000;

export function showExchanges() {
  traffic.addEventListener("exchange", ({ detail: exchange }) => {
    const { method, url, status, reply } = exchange;
    find("#frontends summary span").textContent =
      `${method} ${url.pathname} → ${status ?? "no reply"}`;
    fill(
      find("#snippets"),
      snippet("curl", asCurl(exchange)),
      snippet("fetch", asFetch(exchange)),
      reply && snippet("Reply", asLines(reply, JSON.stringify), asLines(reply, shortened)),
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
    guarded && "// Run this on a server. A browser refuses it from a page of another origin.",
    guarded && 'const token = "YOUR_TOKEN"; // from `bestmove tokens create`',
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
function asLines(reply, write) {
  const fields = Object.entries(reply).map(
    ([name, it]) => `  ${JSON.stringify(name)}: ${write(it)}`,
  );
  return `{\n${fields.join(",\n")}\n}`;
}

/** A long array keeps its first items whole. Any other long value is left out. */
function shortened(value) {
  const text = JSON.stringify(value);
  if (text.length <= FIELD_CHARACTERS) return text;
  const note = (what) => `/* ${what} left out here; Copy takes the whole reply */`;
  if (!Array.isArray(value)) return note(count(text.length, "character"));
  const kept = [];
  for (const item of value.map((each) => JSON.stringify(each))) {
    if (kept.join().length + item.length > FIELD_CHARACTERS) break;
    kept.push(item);
  }
  return `[${[...kept, note(count(value.length - kept.length, "item"))]}]`;
}
