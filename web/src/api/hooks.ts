// Calls as component state.

import { useCallback, useEffect, useMemo, useState } from "preact/hooks";
import { address, type Call } from "./call";
import { json, Refusal } from "./client";
import { token } from "./token";

export interface Answer<T> {
  /** While `loading`, the answer to the call before. */
  value?: T;
  error?: Error;
  loading: boolean;
  reload: () => void;
}

interface Timing<T> {
  /** Milliseconds to wait first, so that a run of changes makes one request. */
  delay?: number;
  /** Milliseconds until the next request, or false for none. Must be a stable function. */
  repeat?: (value: T) => number | false;
}

const RETRY_MS = 2000;
const asError = (thrown: unknown) => (thrown instanceof Error ? thrown : new Error(String(thrown)));
const mayPass = (error: unknown) => error instanceof Refusal && (error.status === 0 || error.status >= 500);

/** The answer to a call, which must be memoised. */
export function useAnswer<T>(call: Call | undefined, { delay = 0, repeat }: Timing<T> = {}): Answer<T> {
  const [state, setState] = useState<{ call?: Call; value?: T; error?: Error }>({});
  const [attempt, setAttempt] = useState(0);
  // A new token may get a different answer.
  const credentials = token.value;
  useEffect(() => {
    if (!call) return;
    const stop = new AbortController();
    const ask = async () => {
      let next: number | false | undefined;
      try {
        const value = await json<T>(call, { signal: stop.signal });
        if (!stop.signal.aborted) setState({ call, value });
        next = repeat?.(value);
      } catch (error) {
        if (!stop.signal.aborted) setState({ call, error: asError(error) });
        // Jobs outlive a restart of the server, and so should the page that watches one.
        next = repeat && mayPass(error) && RETRY_MS;
      }
      if (next && !stop.signal.aborted) timer = setTimeout(() => void ask(), next);
    };
    let timer = setTimeout(() => void ask(), delay);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [call, delay, repeat, attempt, credentials]);
  const reload = useCallback(() => setAttempt((count) => count + 1), []);
  if (!call) return { loading: false, reload };
  const loading = state.call !== call;
  return { value: state.value, error: loading ? undefined : state.error, loading, reload };
}

export function useGet<T>(call: Call, timing?: Timing<T>): Answer<T> {
  const path = address(call);
  return useAnswer(
    useMemo(() => ({ path }), [path]),
    timing,
  );
}

/** Work that the user starts: whether it is under way, and why it last failed. */
export function useTask() {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const run = (work: () => Promise<unknown>) => {
    if (state.busy) return;
    setState({ busy: true });
    work().then(
      () => setState({ busy: false }),
      (thrown: unknown) => {
        const error = asError(thrown);
        setState({ busy: false, error: error.name === "AbortError" ? undefined : error });
      },
    );
  };
  return { ...state, run };
}
