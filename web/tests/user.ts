// What a user does, in the words on the page.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { expect, ROOT } from "./fixtures.ts";

export const UBIQUITIN = `${ROOT}/examples/ranking/ubiquitin`;
export const PROTEASE = `${ROOT}/examples/complex/protease`;
export const TABLE = `${ROOT}/examples/pka/table.csv`;

export const read = (path: string) => readFileSync(path, "utf8");
export const model = (number: number) => read(`${UBIQUITIN}/models/model_${number}.pdb`);
export const file = (name: string, text: string) => ({
  name,
  mimeType: "text/plain",
  buffer: Buffer.from(text),
});

export const propka = (aspartate: number) =>
  `SUMMARY OF THIS PREDICTION\n       Group      pKa  model-pKa\n   ASP  18 A     ${aspartate.toFixed(2)}       3.80\n   GLU  35 A     6.10       4.50\n`;

/** Writes files below a folder, and gives their paths. */
export const write = (folder: string, texts: Record<string, string>) =>
  Object.entries(texts).map(([name, text]) => {
    mkdirSync(dirname(`${folder}/${name}`), { recursive: true });
    writeFileSync(`${folder}/${name}`, text);
    return `${folder}/${name}`;
  });

/** A folder as ColabFold leaves it, with made-up confidence. */
export function predictedComplex(folder: string): string {
  const sides = Array.from({ length: 198 }, (_, k) => k < 99);
  for (const k of [1, 2, 3, 4, 5]) {
    const plddt = sides.map((_, at) => Math.round(75 + 20 * Math.sin((at % 99) / 7)));
    const pae = sides.map((row, i) =>
      sides.map((column, j) => (row === column ? Math.min(9, Math.abs(i - j) / 4) : 4)),
    );
    const atoms = read(`${PROTEASE}/models/model_${k}.pdb`).replace(
      /^(ATOM.{18}(.{4}).{34}).{6}/gm,
      (_, start: string, number: string) => start + (plddt[Number(number) - 1] ?? 0).toFixed(2).padStart(6),
    );
    const name = `rank_00${k}_alphafold2_multimer_v3_model_${k}_seed_000`;
    write(`${folder}/run`, {
      [`T_unrelaxed_${name}.pdb`]: atoms,
      [`T_scores_${name}.json`]: JSON.stringify({ plddt, pae, max_pae: 31.75, ptm: 0.8, iptm: 1 - k / 8 }),
    });
  }
  return `${folder}/run`;
}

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

/** Drags files and folders in from the desktop. Only Chromium can be made to; elsewhere they are chosen. */
export async function drop(page: Page, zone: string, ...files: string[]) {
  const target = page.getByRole("group", { name: zone });
  if (page.context().browser()?.browserType().name() === "chromium") {
    await target.scrollIntoViewIfNeeded();
    const { x = 0, y = 0 } = (await target.boundingBox()) ?? {};
    const drag = { x: x + 20, y: y + 20, data: { items: [], files, dragOperationsMask: 1 } };
    const browser = await page.context().newCDPSession(page);
    for (const type of ["dragEnter", "dragOver", "drop"] as const)
      await browser.send("Input.dispatchDragEvent", { type, ...drag });
  } else {
    const folders = files.filter((path) => statSync(path).isDirectory());
    if (folders.length < files.length)
      await choose(
        page,
        zone,
        files.filter((path) => !folders.includes(path)),
      );
    for (const folder of folders) await chooseFolder(page, zone, folder);
  }
  await expect(button(target, /^Remove /).first()).toBeVisible();
  await expect(target).toHaveAttribute("aria-busy", "false");
}

/** The pixels that have the strong colours of a cartoon. */
export const colouredPixels = (canvas: Locator) =>
  canvas.evaluate(async (source: HTMLCanvasElement) => {
    const copy = new OffscreenCanvas(source.width, source.height).getContext("2d");
    copy?.drawImage(await createImageBitmap(source), 0, 0);
    const data = copy?.getImageData(0, 0, source.width, source.height).data ?? new Uint8ClampedArray();
    return data.filter((red, at) => at % 4 === 0 && Math.abs(red - (data[at + 2] ?? 0)) > 50).length;
  });

export async function download(scope: Page | Locator, label: string): Promise<string> {
  const control = button(scope, `Download ${label}`);
  const [saved] = await Promise.all([control.page().waitForEvent("download"), control.click()]);
  return read(await saved.path());
}

/** The JSON of the job on the page, once it has one. */
export async function result<T>(page: Page): Promise<T> {
  await expect(page).toHaveURL(/#\/jobs\//);
  return JSON.parse(await download(page.locator(".heading"), "JSON")) as T;
}

export async function runExample(page: Page, at: string, form: string, label = "Run an example") {
  await page.goto(`/#/${at}`);
  await button(card(page, form), label).click();
  await expect(page.locator("main > * > .facts")).toBeVisible();
}

/** Pastes a form's curl line into a shell. */
export async function runCurl(form: Locator, cwd: string, env = {}): Promise<unknown> {
  await form.getByText("The same with curl").click();
  const command = await form.locator("pre").innerText();
  const options = { cwd, env: { ...process.env, no_proxy: "127.0.0.1", ...env }, stdio: "pipe" } as const;
  return JSON.parse(execFileSync("sh", ["-c", command], options).toString());
}
