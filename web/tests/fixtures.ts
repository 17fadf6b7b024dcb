// Each test has the real binary to itself, and fails on any error in the browser's console.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { test as base, expect } from "@playwright/test";
import { startNginx } from "./nginx.ts";

export const ROOT = resolve(import.meta.dirname, "../..");
const BINARY = process.env.MARGINAL ?? `${ROOT}/target/release/marginal`;

/** What the command prints with `--format json`. */
export const command = (cwd: string, ...words: string[]): unknown =>
  JSON.parse(execFileSync(BINARY, [...words, "--format", "json"], { cwd, stdio: "pipe" }).toString());

export interface Fixtures {
  behindNginx: boolean;
  flags: string[];
  /** The statuses that the test provokes. Chromium logs each as an error. */
  refusals: number[];
  folder: string;
  watch: undefined;
}

export const test = base.extend<Fixtures>({
  behindNginx: [false, { option: true }],
  flags: [[], { option: true }],
  refusals: [[], { option: true }],

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  folder: async ({}, provide) => {
    const folder = mkdtempSync(`${tmpdir()}/marginal-`);
    await provide(folder);
    rmSync(folder, { recursive: true });
  },

  baseURL: async ({ behindNginx, flags, folder }, provide) => {
    const server = spawn(BINARY, [
      "serve",
      "--listen",
      "127.0.0.1:0",
      "--database",
      `${folder}/store.db`,
      ...flags,
    ]);
    const closed = once(server, "close");
    const url = await new Promise<string>((found, fail) => {
      let log = "";
      for (const input of [server.stdout, server.stderr]) {
        createInterface({ input }).on("line", (line) => {
          log += `${line}\n`;
          const address = /127\.0\.0\.1:\d+/.exec(line);
          if (address) found(`http://${address[0]}`);
        });
      }
      closed.then(() => fail(new Error(`the server stopped:\n${log}`)), fail);
    });
    const front = behindNginx ? await startNginx(`${ROOT}/deploy/nginx.conf`, folder, url) : undefined;
    await provide(front?.url ?? url);
    await front?.stop();
    server.kill("SIGKILL");
    await closed;
  },

  watch: [
    async ({ page, baseURL, refusals }, provide) => {
      // Spares building the binary again after each change to the dashboard.
      if (process.env.FROM_DISK)
        await page
          .context()
          .route("**/assets/*", (route) =>
            route.fulfill({ path: `${ROOT}/web/dist${new URL(route.request().url()).pathname}` }),
          );
      const faults: string[] = [];
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (message) => {
        const isProvoked = refusals.some((status) => message.text().includes(`status of ${status}`));
        if (message.type() === "error" && !isProvoked) faults.push(message.text());
      });
      page.on("request", (request) => {
        if (
          !request
            .url()
            .replace(/^blob:/, "")
            .startsWith(String(baseURL))
        )
          faults.push(`asked for ${request.url()}`);
      });
      await provide(undefined);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
});

export { expect };
