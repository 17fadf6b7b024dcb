// What a user does, in the words on the page.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import { expect, ROOT } from "./fixtures.ts";

export const UBIQUITIN = `${ROOT}/examples/ranking/ubiquitin`;
export const TABLE = `${ROOT}/examples/pka/table.csv`;

export const read = (path: string) => readFileSync(path, "utf8");
export const model = (number: number) => read(`${UBIQUITIN}/models/model_${number}.pdb`);
export const file = (name: string, text: string) => ({
  name,
  mimeType: "text/plain",
  buffer: Buffer.from(text),
});

export const card = (page: Page, name: string | RegExp) => page.getByRole("region", { name, exact: true });
export const button = (scope: Page | Locator, name: string | RegExp) =>
  scope.getByRole("button", { name, exact: true });
export const plot = (page: Page, name: string | RegExp) => page.getByRole("img", { name });
export const dots = (figure: Locator) => figure.locator("[aria-label=dot] > *");

export const table = (page: Page, name: string) => page.locator(`table[aria-label="${name}"]`);
export const column = (rows: Locator, number: number) => rows.locator(`tbody td:nth-child(${number})`);

export async function choose(
  page: Page,
  zone: string,
  files: Parameters<Locator["setInputFiles"]>[0],
  picker = /^Choose (files|a file)$/,
) {
  const chooser = page.waitForEvent("filechooser");
  await button(page.getByRole("group", { name: zone }), picker).click();
  await (await chooser).setFiles(files);
}

export const chooseFolder = (page: Page, zone: string, path: string) => choose(page, zone, path, /folder/);

export async function download(scope: Page | Locator, label: string): Promise<string> {
  const control = button(scope, `Download ${label}`);
  const [saved] = await Promise.all([control.page().waitForEvent("download"), control.click()]);
  return read(await saved.path());
}

export async function runExample(page: Page, at: string, form: string) {
  await page.goto(`/#/${at}`);
  await button(card(page, form), "Run an example").click();
  await expect(page.locator("main > * > .facts")).toBeVisible();
}

/** Pastes a form's curl line into a shell. */
export async function runCurl(form: Locator, cwd: string, env = {}): Promise<unknown> {
  await form.getByText("The same with curl").click();
  const command = await form.locator("pre").innerText();
  const options = { cwd, env: { ...process.env, no_proxy: "127.0.0.1", ...env }, stdio: "pipe" } as const;
  return JSON.parse(execFileSync("sh", ["-c", command], options).toString());
}
