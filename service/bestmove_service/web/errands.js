// Runs what takes a request or several, and tells the user when that is slow or fails.

import { Problem } from "./api.js";
import { fill, find, html, prose } from "./dom.js";

const SLOW_MS = 1500;
const notice = find("#notice");
let author; // of the notice that is shown

/** Has one errand at a time: to run another abandons the one before. */
export class Errands {
  #running;
  #changed;

  /** `changed` is called as an errand begins and ends. */
  constructor(changed = () => {}) {
    this.#changed = changed;
  }

  get busy() {
    return Boolean(this.#running);
  }

  /** `work` must pass its signal to all that it awaits. To try again runs it from its start. */
  async run(work) {
    this.cancel();
    const mine = new AbortController();
    this.#running = mine;
    this.#changed();
    const slow = setTimeout(() => this.tell("Still waiting for the server…"), SLOW_MS);
    mine.signal.addEventListener("abort", () => clearTimeout(slow));
    let failure;
    try {
      await work(mine.signal);
    } catch (error) {
      failure = error;
    }
    if (mine.signal.aborted) return;
    this.cancel();
    this.#changed();
    if (failure && !(failure instanceof Problem)) throw failure;
    if (failure) this.tell(failure.message, failure.passing && (() => this.run(work)));
  }

  cancel() {
    this.#running?.abort();
    this.#running = undefined;
    if (author === this) fill(notice);
  }

  /** Shows a message until the next errand. */
  tell(message, retry = false) {
    author = this;
    fill(
      notice,
      html("p", {}, prose(message)),
      retry && html("button", { type: "button", click: retry }, "Try again"),
      html("button", { type: "button", click: () => fill(notice) }, "Dismiss"),
    );
  }
}

/** Waits, unless `signal` is aborted first. */
export function pause(milliseconds, signal) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    setTimeout(() => (signal.aborted ? reject(signal.reason) : resolve()), milliseconds);
  });
}
