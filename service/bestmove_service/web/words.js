// How values are written for people.

const LONGEST = 200; // characters of a value from a card, which may hold a megabyte

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const label = (name) => capital(brief(name).replaceAll("_", " "));

export const count = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const percent = (share) => `${Number((100 * share).toFixed(2))}%`;

/** A two-player value, which runs from −1 to 1, as the mover's winning chance. */
export const chance = (value) => `${Math.round(50 + 50 * value)}%`;

export const signed = (number) => `${number > 0 ? "+" : ""}${number}`.replace("-", "−");

export const figure = (number) =>
  number.toLocaleString("en", { maximumSignificantDigits: Math.abs(number) < 1000 ? 3 : 6 });

export const moment = (iso) =>
  new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Any JSON value, cut short if need be. */
export function brief(value) {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text;
}

export const versionName = ({ version, name }) =>
  name ? `v${version} · ${brief(name)}` : `v${version}`;

/** One word of a POSIX shell's command, whatever it holds. */
export const shellWord = (text) =>
  /^[\w.,:/=-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
