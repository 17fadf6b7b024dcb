// The bearer token. It is kept for this tab alone, and never enters a link.

import { signal } from "@preact/signals";

const KEY = "marginal-token";

export const token = signal(sessionStorage.getItem(KEY) ?? "");

/** Whether the server has asked for one. */
export const isTokenNeeded = signal(false);

/** Set while the user is being asked. */
export const question = signal<{
  reason: string;
  given: Promise<boolean>;
  answer: (token?: string) => void;
}>();

export function signOut() {
  sessionStorage.removeItem(KEY);
  // Nothing that the token fetched stays on the page.
  location.reload();
}

/** Whether a token was given. Requests that are refused together share one prompt. */
export function askForToken(reason: string): Promise<boolean> {
  isTokenNeeded.value = true;
  if (question.value) return question.value.given;
  const { promise: given, resolve } = Promise.withResolvers<boolean>();
  const answer = (text?: string) => {
    if (text) {
      token.value = text;
      sessionStorage.setItem(KEY, text);
    }
    question.value = undefined;
    resolve(Boolean(text));
  };
  question.value = { reason, given, answer };
  return given;
}
