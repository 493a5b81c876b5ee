// Calls the service. Paths are relative, so the page works under a proxy's sub-path.

const PATIENCE_SECONDS = 20; // a search is cut short after 10

/** An error to show to the user. It has the service's `status`, `code` and so on, if it replied. */
export class Problem extends Error {
  constructor(problem) {
    super(problem.detail);
    Object.assign(this, problem);
  }

  /** Whether the failure is temporary, so that a retry may succeed. */
  get passing() {
    return !(this.code && this.status < 500 && this.status !== 429);
  }
}

/** Fires `exchange` for each request that has been answered, or has failed. */
export const traffic = new EventTarget();

/**
 * Returns the reply's JSON, or throws a `Problem`. Once `signal` is aborted it throws instead of
 * returning a late reply. A `quiet` request fires no `exchange`, so it is not shown as an example.
 */
export async function call(method, path, options = {}) {
  const { body, token, signal, quiet, seconds = PATIENCE_SECONDS } = options;
  const url = new URL(path, document.baseURI);
  const headers = {};
  if (body) headers["Content-Type"] = "application/json";
  if (token) headers.Authorization = `Bearer ${token}`;
  const timeout = AbortSignal.timeout(1000 * seconds);
  const either = AbortSignal.any([timeout, signal ?? timeout]);

  const response = await fetch(url, {
    method,
    headers,
    body: JSON.stringify(body),
    signal: either,
  }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  signal?.throwIfAborted();

  if (!quiet) {
    const detail = { method, url, body, guarded: Boolean(token), status: response?.status, reply };
    traffic.dispatchEvent(new CustomEvent("exchange", { detail }));
  }
  if (response?.ok && reply) return reply;
  if (reply?.code && reply.detail) throw new Problem(reply);
  if (timeout.aborted) throw new Problem({ detail: `No answer came in ${seconds} seconds.` });
  throw new Problem({
    detail: response
      ? `The reply, with status ${response.status}, was not one of bestmove's.`
      : "The server cannot be reached.",
  });
}
