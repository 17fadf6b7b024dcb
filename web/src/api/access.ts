// What the token in use allows.

import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { useGet } from "./hooks";
import type { Api } from "./types";

export const READ_ONLY =
  "Your token is read-only: it can view results, but not start, cancel or delete anything.";

/** Undefined until the server has said. */
export const access = signal<Api["Access"]>();

/** With it, a lost connection is tried again. */
const never = () => false as const;

/** Keeps `access` current. For the page's frame. */
export function useAccess() {
  const { value } = useGet<Api["Access"]>({ path: "v1/access" }, { repeat: never });
  useEffect(() => void (access.value = value), [value]);
}
