import { execFileSync } from "node:child_process";
import type { Api } from "../src/api/types.ts";
import { expect, ROOT, test } from "./fixtures.ts";
import {
  button,
  card,
  choose,
  chooseFolder,
  colouredPixels,
  column,
  dots,
  download,
  drop,
  file,
  model,
  plot,
  runExample,
  table,
  UBIQUITIN,
} from "./user.ts";

test(
  "models go from upload to download, and the result survives a reload",
  { tag: "@main" },
  async ({ page }) => {
    await page.goto("/");
    await chooseFolder(page, "Models", `${UBIQUITIN}/models`);
    await choose(page, "Models", file("notes.pdb", "not a structure"));
    await choose(page, "Native", `${UBIQUITIN}/native.pdb`);
    await page.getByLabel("Target's name").fill("T0001");
    await button(page, "Rank").click();

    const ranking = JSON.parse(await download(page, "JSON")) as Api["Ranking"];
    const names = ranking.decoys.map((decoy) => decoy.name);
    const models = table(page, "models");
    expect(names).toHaveLength(5);
    await expect(column(models, 2)).toHaveText(names);
    await expect(dots(plot(page, "Score against GDT_TS"))).toHaveCount(5);
    await expect(card(page, "1 file left out")).toContainText(
      `notes.pdb ${ranking.rejected[0]?.reason ?? "?"}`,
    );
    expect((await download(page, "TSV")).trim().split("\n")[1]).toContain(names[0]);
    expect(await download(page, "CASP QA")).toMatch(/^PFRMAT QA\nTARGET T0001/);
    expect(await download(page, "Rosetta")).toContain("SCORE:");

    await button(models, "RMSD (Å)").click();
    const byRmsd = ranking.decoys.toSorted((a, b) => (a.rmsd ?? 0) - (b.rmsd ?? 0));
    await expect(column(models, 2)).toHaveText(byRmsd.map((decoy) => decoy.name));

    const third = ranking.decoys[2];
    await models.getByText(third?.name ?? "?").click();
    await expect(page).toHaveURL(/model=/);
    await page.reload();
    const chosen = card(page, `#3 ${third?.name ?? "?"}`);
    await expect(chosen.locator("[aria-label=rect] > *")).toHaveCount(76);
    await expect(card(page, "Energy terms of #3")).toContainText(third?.terms.solvation.toFixed(1) ?? "?");
    expect(await download(chosen, "PDB")).toMatch(/^ATOM .* CA {2}MET/m);
    expect(await download(chosen, "mmCIF")).toContain("_atom_site.");
  },
);

for (const [ranker, measure] of [
  ["default", "Quality"],
  ["physics", "Free energy"],
] as const) {
  test(`with ${ranker}, a model is drawn and plotted by ${measure.toLowerCase()}`, async ({ page }) => {
    await page.goto("/");
    await page.getByRole("combobox", { name: "Ranker" }).selectOption(ranker);
    await runExample(page, "rank", "Rank models");
    await expect(plot(page, new RegExp(`^${measure}.* along the sequence`))).toBeVisible();
    await expect.poll(() => colouredPixels(page.locator("canvas"))).toBeGreaterThan(2000);
  });
}

test("a point of the plot selects its model", async ({ page }) => {
  await runExample(page, "rank", "Rank models");
  for (const index of [1, 3]) {
    await dots(plot(page, "Score against GDT_TS")).nth(index).click({ force: true });
    await expect(card(page, new RegExp(`^#${index + 1} `))).toBeVisible();
  }
});

test("a dropped archive is ranked, with no plot of accuracy when there is no native", async ({
  page,
  folder,
}) => {
  const archive = `${folder}/models.tar.gz`;
  execFileSync("tar", ["-czf", archive, "-C", UBIQUITIN, "models"]);
  await page.goto("/");
  await drop(page, "Models", archive, `${ROOT}/examples/ranking/crambin`);
  await expect(page.getByRole("listitem").filter({ hasText: "crambin" })).toContainText("6 files");
  await button(page, "Remove crambin").click();
  await button(page, "Rank").click();
  await expect(column(table(page, "models"), 2)).toHaveCount(5);
  await expect(card(page, "Score against accuracy")).toHaveCount(0);
});

test("10,000 models sort, filter and scroll with only a screenful drawn", async ({ page }) => {
  const residues = model(1)
    .split("\n")
    .filter((line) => line.startsWith("ATOM") && Number(line.slice(22, 26)) <= 5);
  const many = Array.from(
    { length: 10_000 },
    (_, index) => `MODEL ${index + 1}\n${residues.join("\n")}\nENDMDL\n`,
  );
  await page.goto("/");
  await choose(page, "Models", file("many.pdb", many.join("")));
  await button(page, "Rank").click();
  const models = table(page, "models");
  const names = column(models, 2);
  await expect(models).toHaveAttribute("aria-rowcount", "10001");
  expect(await names.count()).toBeLessThan(40);
  await button(models, "Model").click();
  await models.press("End");
  await expect(models.getByText("many.pdb#10000")).toBeInViewport();
  await button(models, "Model").click();
  await expect(names.first()).toHaveText("many.pdb#10000");
  await page.getByLabel("Filter models").fill("#4321");
  await expect(names).toHaveText(["many.pdb#4321"]);
});

test("a job that fails gives the reasons, and the form keeps its files", async ({ page }) => {
  await page.goto("/");
  await button(page, "Rank").click();
  await expect(page.getByRole("alert")).toContainText("Add some models first");
  await choose(page, "Models", file("empty.pdb", "REMARK nothing"));
  await button(page, "Rank").click();
  await expect(card(page, "The job failed")).toContainText("empty.pdb");
  await page.getByRole("link", { name: "Back to the form" }).click();
  await expect(button(page, "Remove empty.pdb")).toBeVisible();
});
