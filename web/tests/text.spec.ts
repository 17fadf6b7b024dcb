// Names from users' files stay text, on the page and in the shell.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import type { Api } from "../src/api/types.ts";
import { expect, test } from "./fixtures.ts";
import {
  button,
  card,
  choose,
  chooseFolder,
  column,
  file,
  model,
  plot,
  read,
  runCurl,
  TABLE,
  table,
} from "./user.ts";

const MARKUP = "<img src=x onerror=alert(1)>";

test("markup in a file's name stays text", async ({ page }) => {
  const name = `${MARKUP} 50% #1 &a=b?.pdb`;
  await page.goto("/");
  await choose(page, "Models", [file(name, model(1)), file(`${MARKUP}.cif`, "nothing")]);
  await page.getByLabel("Target's name").fill(MARKUP);
  await button(page, "Rank").click();
  await table(page, "models").getByText(name).click();
  await expect(card(page, `#1 ${name}`).getByRole("img")).toBeVisible();
  await expect(card(page, "1 file left out")).toContainText(MARKUP);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(`Ranking: ${MARKUP}`);
  await expect(page.locator("main img")).toHaveCount(0);
});

test("markup in a column's name stays text", async ({ page }) => {
  await page.goto("/#/pka");
  await choose(page, "Predictions", file("table.csv", read(TABLE).replace("learned", MARKUP)));
  await expect(button(table(page, "sites"), MARKUP)).toBeVisible();
  await button(page, "Fit").click();
  await expect(column(table(page, "weights"), 1).nth(1)).toHaveText(MARKUP);
  await expect(plot(page, "coefficient")).toContainText("<img src=x");
  await expect(page.locator("main img")).toHaveCount(0);
});

test("the curl line sends the same files, whatever their names", async ({ page, folder }) => {
  const loose = ["it's $(touch ran) `touch ran`.pdb", "a;type=b,c.pdb", "-"];
  mkdirSync(`${folder}/--my models`);
  for (const name of [...loose, "--my models/inside.pdb", 'the "native"\\.pdb'])
    writeFileSync(`${folder}/${name}`, model(1));
  await page.goto("/");
  await choose(
    page,
    "Models",
    loose.map((name) => `${folder}/${name}`),
  );
  await chooseFolder(page, "Models", `${folder}/--my models`);
  await choose(page, "Native", `${folder}/the "native"\\.pdb`);
  await page.getByLabel("Target's name").fill("'; touch ran; '{a,b}[1-2]");
  const { decoys } = (await runCurl(card(page, "Rank models"), folder)) as Api["Ranking"];
  expect(decoys.map((decoy) => decoy.name).sort()).toEqual([...loose, "inside.pdb"].sort());
  expect(decoys[0]?.gdt_ts).toBe(1);
  expect(existsSync(`${folder}/ran`)).toBe(false);
});
