// Complexes, batches, titration, and two evaluations side by side.

import { cpSync } from "node:fs";
import type { Api } from "../src/api/types.ts";
import { command, expect, ROOT, test } from "./fixtures.ts";
import {
  button,
  card,
  choose,
  colouredPixels,
  column,
  dots,
  download,
  drop,
  plot,
  predictedComplex,
  PROTEASE,
  result,
  runExample,
  table,
  write,
} from "./user.ts";

test("a predicted complex shows its interface beside the predictor's confidence", async ({
  page,
  folder,
}) => {
  await page.goto("/");
  await drop(page, "Models", predictedComplex(folder));
  await choose(page, "Native", `${PROTEASE}/native.pdb`);
  await page.getByLabel("Partners").fill("A:B");
  await button(page, "Rank").click();
  const ranking = await result<Api["Ranking"]>(page);
  expect(ranking).toEqual(
    command(folder, "rank", "run", "--native", `${PROTEASE}/native.pdb`, "--partners", "A:B"),
  );
  await expect(page.getByRole("list", { name: "Options" })).toContainText("Partners: A:B");

  const models = table(page, "models");
  const headers = await models.getByRole("columnheader").allInnerTexts();
  const shown = (label: string) => column(models, 1 + headers.indexOf(label));
  const printed = (of: (decoy: Api["Decoy"]) => number | null | undefined) =>
    ranking.decoys.map((decoy) => of(decoy)?.toFixed(3) ?? "?");
  await expect(shown("ipTM")).toHaveText(printed((decoy) => decoy.confidence?.iptm));
  await expect(shown("ipSAE")).toHaveText(printed((decoy) => decoy.confidence?.ipsae));
  await expect(shown("Interface")).toHaveText(printed((decoy) => decoy.interface_quality));
  await expect(dots(plot(page, "Score against DockQ"))).toHaveCount(5);
  await expect(table(page, "interfaces")).toContainText(
    ranking.decoys[0]?.partners?.free_energy.toFixed(1) ?? "?",
  );

  const best = card(page, /^#1 /);
  await expect(best.locator(".legend")).toContainText("pLDDT");
  await expect(best.locator("[aria-label=line]")).toHaveCount(2);
  const byQuality = await colouredPixels(best.locator("canvas"));
  await button(best, "Interface").click();
  await expect(plot(page, /^Share of the binding free energy.* along/)).toBeVisible();
  await expect.poll(() => colouredPixels(best.locator("canvas"))).not.toBe(byQuality);
  await button(best, "PAE").click();
  const pae = plot(page, "Predicted aligned error");
  await pae.hover({ position: { x: ((await pae.boundingBox())?.width ?? 0) - 20, y: 20 } });
  await expect(best).toContainText(/B:\d+, aligned on \w+ A:\d+: 4\.0 Å/);
});

test("a batch is one table that opens into each target", async ({ page, folder }) => {
  for (const name of ["crambin", "ubiquitin"])
    cpSync(`${ROOT}/examples/ranking/${name}`, `${folder}/batch/${name}`, { recursive: true });
  write(`${folder}/batch`, { "broken/m.pdb": "no atoms" });
  await page.goto("/");
  await drop(page, "Models", `${folder}/batch`);
  await button(page, "Rank").click();
  await expect(card(page, "The job failed")).toContainText("Use “Each folder is a target”");
  await page.goBack();
  await page.getByLabel("Each folder is a target").check();
  await button(page, "Rank").click();
  const { targets } = await result<Api["Rankings"]>(page);
  expect(targets).toEqual((command(folder, "rank", "batch", "--each") as Api["Rankings"]).targets);
  await expect(column(table(page, "targets"), 2)).toHaveText(
    targets.map(({ decoys }) => decoys[0]?.name ?? "?"),
  );
  await expect(card(page, "1 target left out")).toContainText("broken");

  for (const [name, length] of [
    ["ubiquitin", 76],
    ["crambin", 46],
  ] as const) {
    await table(page, "targets").getByText(name).click();
    await expect(card(page, /^#1 /).locator("[aria-label=rect] > *")).toHaveCount(length);
  }
  await column(table(page, "models"), 2).nth(1).click();
  await expect(page).toHaveURL(/target=crambin&model=/);
  await page.reload();
  await expect(card(page, /^#2 /).locator("[aria-label=rect] > *")).toHaveCount(46);
});

test(
  "a structure's sites follow the pH, and download as the command protonates them",
  { tag: "@main" },
  async ({ page, folder }) => {
    const lysozyme = `${ROOT}/examples/pka/4lzt.pdb`;
    await page.goto("/#/pka");
    await drop(page, "Protein", lysozyme);
    await button(page, "Titrate").click();
    const aspartate = table(page, "sites").getByRole("row", { name: /:A:18 / });
    await expect(aspartate).toContainText("Deprotonated");
    await expect.poll(() => colouredPixels(page.locator("canvas"))).toBeGreaterThan(500);

    for (const ph of ["0.5", "4.5", "10"]) {
      await page.getByRole("slider", { name: "pH" }).fill(ph);
      if (ph === "0.5") await expect(aspartate).toContainText("%Protonated");
      const [whole] =
        (command(folder, "pka", "predict", lysozyme, "--ph", ph) as Api["Predictions"]).structures ?? [];
      await expect(page.locator(".facts dd.figure")).toContainText([
        whole?.net_charge.toFixed(1) ?? "?",
        whole?.isoelectric_point?.toFixed(1) ?? "?",
      ]);
      const atoms = (text: string) => text.split("\n").filter((line) => /^(ATOM|HETATM)/.test(line));
      const { content } = command(folder, "pka", "protonate", lysozyme, "--ph", ph) as Api["Protonation"];
      expect(atoms(await download(page, "PDB"))).toEqual(atoms(content));
    }
    await aspartate.click();
    await expect(card(page, /^Titration of .*:A:18$/).locator("[aria-label=area]")).toBeVisible();
  },
);

test("two rankers' evaluations are set side by side", async ({ page }) => {
  const evaluations = [];
  for (const ranker of ["physics", "default"]) {
    await page.goto("/#/rankers");
    await page.getByRole("combobox", { name: "Ranker" }).selectOption(ranker);
    await runExample(page, "rankers", "Evaluate a ranker");
    evaluations.unshift(await result<Api["Evaluation"]>(page));
  }
  await page.getByLabel("Compare with").selectOption({ index: 1 });
  await expect(page).toHaveURL(/with=/);
  await page.reload();
  await expect(table(page, "means").getByRole("columnheader")).toContainText(["default", "physics"]);
  await expect(
    table(page, "means")
      .getByRole("row", { name: /^Pearson/ })
      .getByRole("cell"),
  ).toContainText(evaluations.map(({ means }) => means.pearson.mean.toFixed(2)));
  await expect(column(table(page, "compared targets"), 1)).toHaveCount(2);
});
