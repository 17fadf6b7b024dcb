// Sending calls. XMLHttpRequest rather than fetch, which cannot report an upload's progress.

import { address, body, type Call } from "./call";
import { askForToken, token } from "./token";
import type { Api } from "./types";

/** The server's problem document, or status 0 when it did not answer. */
export class Refusal extends Error {
  readonly status: number;
  readonly rejected: Api["Rejected"][];

  constructor(problem: Pick<Api["Problem"], "status" | "detail" | "rejected">) {
    super(problem.detail);
    this.status = problem.status;
    this.rejected = problem.rejected ?? [];
  }
}

export interface Sending {
  signal?: AbortSignal;
  asJob?: boolean;
  /** Told the share of the body that has been sent. */
  onProgress?: (share: number) => void;
}

function exchange(call: Call, { signal, asJob, onProgress }: Sending): Promise<XMLHttpRequest> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const request = new XMLHttpRequest();
    const abort = () => request.abort();
    request.open(call.method ?? (call.parts ? "POST" : "GET"), address(call));
    request.responseType = "blob";
    if (token.peek()) request.setRequestHeader("Authorization", `Bearer ${token.peek()}`);
    if (asJob) request.setRequestHeader("Prefer", "respond-async");
    request.upload.onprogress = ({ loaded, total }) => onProgress?.(loaded / total);
    request.onload = () => resolve(request);
    request.onabort = () => reject(new DOMException("Stopped", "AbortError"));
    request.onerror = () => {
      // Browsers refuse to read a file that was saved again after it was chosen.
      const hint = call.parts ? " If a file has changed since you chose it, choose it again." : "";
      reject(new Refusal({ status: 0, detail: `The server did not answer.${hint}` }));
    };
    request.onloadend = () => signal?.removeEventListener("abort", abort);
    signal?.addEventListener("abort", abort);
    request.send(body(call));
  });
}

export async function send(call: Call, sending: Sending = {}): Promise<Blob> {
  for (;;) {
    const request = await exchange(call, sending);
    const { status } = request;
    const content = request.response as Blob;
    if (status < 300) return content;
    if (status === 401) {
      const reason = token.peek() ? "The server refused that token." : "This server needs a token.";
      if (await askForToken(reason)) continue;
    }
    // A proxy's refusal is not a problem document.
    throw new Refusal(
      content.type === "application/problem+json"
        ? (JSON.parse(await content.text()) as Api["Problem"])
        : { status, detail: `The server answered ${status} ${request.statusText}.` },
    );
  }
}

export async function json<T>(call: Call, sending?: Sending): Promise<T> {
  return JSON.parse(await (await send(call, sending)).text()) as T;
}

/** Saves an answer as a file. A plain link could not carry the token. */
export async function download(call: Call, name: string): Promise<void> {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await send(call));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
