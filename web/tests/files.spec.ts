// What is dropped is what is used: no file is lost, and none outstays its job.

import { cpSync, writeFileSync } from "node:fs";
import type { Api } from "../src/api/types.ts";
import { command, expect, ROOT, test } from "./fixtures.ts";
import {
  button,
  card,
  choose,
  column,
  drop,
  file,
  model,
  propka,
  result,
  table,
  UBIQUITIN,
  write,
} from "./user.ts";

const PKA = "Predictions and measurements";
const CRAMBIN = `${ROOT}/examples/ranking/crambin`;
const five = [1, 2, 3, 4, 5];

test(
  "a predictor's folder gives the command's JSON, and its pickles are not sent",
  { tag: "@main" },
  async ({ page, folder }) => {
    write(`${folder}/run`, {
      ...Object.fromEntries(five.map((k) => [`T_unrelaxed_rank_00${k}.pdb`, model(k)])),
      "T_broken.pdb": "REMARK no atoms",
      "log.txt": "2026-01-01 Running on GPU",
      "config.json": "{}",
      "cite.bibtex": "@article{}",
      "T.done.txt": "",
      "T_plddt.png": "\x89PNG",
      "T_env/uniref.a3m": ">101\nMQIF",
      "result_model_1.pkl": "\x80\x04".repeat(1000),
    });
    await page.goto("/");
    await drop(page, "Models", `${folder}/run`);
    await expect(page.getByRole("listitem").filter({ hasText: "run" })).toContainText("10 files");
    await button(page, "Rank").click();
    const ranking = await result<Api["Ranking"]>(page);
    expect(ranking).toEqual(command(folder, "rank", "run"));
    expect(ranking.rejected.map(({ name }) => name)).toEqual(["T_broken.pdb"]);
  },
);

test("targets with their FASTA files give the command's evaluation", async ({ page, folder }) => {
  cpSync(CRAMBIN, `${folder}/targets/crambin`, { recursive: true });
  cpSync(UBIQUITIN, `${folder}/targets/ubiquitin`, { recursive: true });
  writeFileSync(
    `${folder}/targets/crambin/native.fasta`,
    ">c\nTTCCPSIVARSNFNVCRLPGTPEALCATYTGCIIIPGATCPGDYAN\n",
  );
  await page.goto("/#/rankers");
  await drop(page, "Targets", `${folder}/targets`);
  await button(page, "Evaluate").click();
  const evaluation = await result<Api["Evaluation"]>(page);
  expect(evaluation.targets).toHaveLength(2);
  expect(evaluation).toEqual(command(folder, "evaluate", "targets"));
});

test("two runs' files of the same names are all ranked, but one run's only once", async ({
  page,
  folder,
}) => {
  const run = (name: string, shift: number) =>
    write(
      `${folder}/${name}`,
      Object.fromEntries(five.map((k) => [`ranked_${k}.pdb`, model(1 + ((k + shift) % 5))])),
    );
  const [first, second] = [run("runA", 0), run("runB", 1)];
  await page.goto("/");
  const zone = page.getByRole("group", { name: "Models" });
  for (const [files, total] of [
    [first, 5],
    [first, 5],
    [second, 10],
  ] as const) {
    await drop(page, "Models", ...files);
    await expect(zone).toContainText(`${total} files in all`);
  }
  await expect(zone.getByRole("status")).toContainText("begin with (2)");
  await button(page, "Rank").click();
  await expect(column(table(page, "models"), 2)).toHaveCount(10);
});

test("the next target's files replace the last job's, with its native and name", async ({ page }) => {
  await page.goto("/");
  await drop(page, "Models", `${UBIQUITIN}/models`);
  await choose(page, "Native", `${UBIQUITIN}/native.pdb`);
  await page.getByLabel("Target's name").fill("ubiquitin");
  await button(page, "Rank").click();
  await result(page);
  await page.goBack();
  await drop(page, "Models", `${CRAMBIN}/native.pdb`);
  await expect(page.getByLabel("Target's name")).toHaveValue("");
  await expect(button(page, "Remove models")).toHaveCount(0);

  await button(page, "Keep those too").click();
  await expect(button(page, "Remove models")).toBeVisible();
  await expect(page.getByLabel("Target's name")).toHaveValue("ubiquitin");
  await button(page, "Rank").click();
  await result(page);
  await page.goBack();
  await page.getByLabel("Target's name").fill("crambin");
  await drop(page, "Models", `${CRAMBIN}/models`);
  await button(page, "Rank").click();
  const { decoys, rejected } = await result<Api["Ranking"]>(page);
  expect(decoys.map(({ length, rmsd }) => [length, rmsd])).toEqual(five.map(() => [46, undefined]));
  expect(rejected).toEqual([]);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Ranking: crambin");
});

test("a native in a dropped folder is pointed out, and can be used as one", async ({ page }) => {
  await page.goto("/");
  await drop(page, "Models", UBIQUITIN);
  await button(page, "Use it as the native instead").click();
  await button(page, "Rank").click();
  const { decoys } = await result<Api["Ranking"]>(page);
  expect(decoys.map(({ rmsd }) => (rmsd ?? 0) > 0)).toEqual(five.map(() => true));
});

test("every file is listed, and can be removed", async ({ page }) => {
  await page.goto("/");
  await choose(
    page,
    "Models",
    Array.from({ length: 12 }, (_, k) => file(`m${k + 1}.pdb`, model(1))),
  );
  await button(page, "Remove m7.pdb").click();
  await button(page, "Show more").click();
  await button(page, "Remove m12.pdb").click();
  await expect(page.getByText("10 files in all")).toBeVisible();
});

test.describe(() => {
  test.use({ refusals: [422] });

  test("a second file of one name is kept, and its method can be named", async ({ page }) => {
    await page.goto("/#/pka");
    await choose(page, PKA, file("out.pka", propka(3.53)));
    await expect(table(page, "sites")).toBeVisible();
    await choose(page, PKA, file("out.pka", propka(2.91)));
    await expect(page.getByRole("alert")).toContainText("in the box beside");
    await page.getByLabel("Method in (2) out.pka").fill("pKAI+");
    await page.keyboard.press("Tab");
    await expect(table(page, "sites").getByRole("columnheader")).toHaveText([
      "Site",
      "Residue",
      "propka",
      "pkai_plus",
    ]);
    await expect(table(page, "sites").locator("tbody tr").first()).toContainText("3.532.91");
  });
});

test("an unticked method keeps its box, and no choice outlives its files", async ({ page }) => {
  const mcce = "  pH             pKa/Em  n(slope) 1000*chi2\nASP-A0018_        2.940     0.975     0.013\n";
  const files = [file("a.pka", propka(3.53)), file("pK.out", mcce)];
  const reading = card(page, "How the files were read");
  const box = page.getByRole("group", { name: "Methods" }).getByLabel("mcce");
  await page.goto("/#/pka");
  await choose(page, PKA, files);
  await page.getByText("Change how they are read").click();
  await page.getByLabel("Structure", { exact: true }).fill("4LZT");
  await box.uncheck();
  await expect(reading).toContainText("1 method");
  await expect(table(page, "sites")).toContainText("4LZT:A:18");
  await expect(box).not.toBeChecked();

  await button(page, "Remove all").click();
  await choose(page, PKA, files);
  await expect(reading).toContainText("2 methods");
  await expect(table(page, "sites")).not.toContainText("4LZT");
});
