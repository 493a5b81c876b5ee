// Runs tasks that call the service, and tells the user when one is slow or fails.

import { Problem } from "./api.js";
import { tell, withdraw } from "./notice.js";

const SLOW_MS = 1500;
const [REST, LONGEST_REST_MS] = [10, 30_000]; // a poll rests so many times as long as it took

/** Has one request at a time: to run another abandons the one before. */
export class LatestRequest {
  #running;
  #waiting = [];
  #changed;

  /** `changed` is called as a request begins and ends. */
  constructor(changed = () => {}) {
    this.#changed = changed;
  }

  get busy() {
    return Boolean(this.#running);
  }

  /**
   * Runs `work(signal)`, which must pass the signal to all that it awaits. A retry runs it again.
   * It is `vital` if the view is empty without it, and `long` if the view says that it takes time.
   */
  async run(work, { vital, long } = {}) {
    this.cancel();
    const mine = new AbortController();
    this.#running = mine;
    this.#changed();
    const complain = () => long || tell("Still waiting for the server…", { by: this });
    const slow = setTimeout(complain, SLOW_MS);
    mine.signal.addEventListener("abort", () => clearTimeout(slow));
    let failure;
    try {
      await work(mine.signal);
    } catch (error) {
      failure = error;
    }
    if (mine.signal.aborted) return;
    const waiting = this.#waiting;
    this.cancel();
    this.#changed();
    if (!failure) return waiting.forEach(this.next, this);
    if (!(failure instanceof Problem)) throw failure;
    const retry = failure.passing && (() => this.run(work, { vital, long }));
    tell(failure.message, { by: this, retry, vital, link: failure.link });
  }

  /** Calls `act` now, or once the request in hand has succeeded, so that no press is lost. */
  next(act) {
    if (this.busy) this.#waiting.push(act);
    else act();
  }

  cancel() {
    this.#running?.abort();
    [this.#running, this.#waiting] = [undefined, []];
    withdraw(this);
  }
}

/** Asks the same thing again and again, whatever fails, until it is stopped. */
export class Poll {
  #running;

  /** `heard` is called with each reply of `ask(signal)`, and `failed` with each problem. */
  start(milliseconds, ask, heard, failed, { atOnce = true } = {}) {
    this.stop();
    this.#running = new AbortController();
    const { signal } = this.#running;
    const round = async () => {
      if (signal.aborted) return;
      const began = performance.now();
      if (!document.hidden) {
        await ask(signal).then(heard, (problem) => signal.aborted || failed(problem));
      }
      const rest = Math.min(REST * (performance.now() - began), LONGEST_REST_MS);
      setTimeout(round, Math.max(milliseconds, rest));
    };
    setTimeout(round, atOnce ? 0 : milliseconds);
  }

  stop() {
    this.#running?.abort();
  }
}

/** Waits, unless `signal` is aborted first. */
export function pause(milliseconds, signal) {
  return new Promise((resolve, reject) => {
    setTimeout(() => (signal.aborted ? reject(signal.reason) : resolve()), milliseconds);
  });
}
