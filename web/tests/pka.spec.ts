import type { Api } from "../src/api/types.ts";
import { expect, test } from "./fixtures.ts";
import {
  button,
  card,
  choose,
  column,
  dots,
  download,
  file,
  plot,
  propka,
  read,
  TABLE,
  table,
} from "./user.ts";

const ZONE = "Predictions and measurements";
const METHODS = ["empirical", "learned", "continuum", "dynamics"];

test(
  "a table goes from upload through a fit to downloaded predictions",
  { tag: "@main" },
  async ({ page }) => {
    await page.goto("/#/pka");
    await choose(page, ZONE, TABLE);
    const reading = card(page, "How the files were read");
    await expect(reading).toContainText("96 sites, 73 measured, 4 methods");
    await expect(reading).toContainText("Not used: burial");
    await page.getByLabel("Store as").fill("mine");
    await button(page, "Fit").click();

    const { methods } = JSON.parse(await download(page, "JSON")) as Api["Ensemble"];
    await expect(column(table(page, "weights"), 1)).toHaveText(METHODS);
    await expect(column(table(page, "weights"), 2)).toHaveText(
      methods.map((method) => method.coefficient.toFixed(3)),
    );
    await expect(dots(plot(page, "coefficient"))).toHaveCount(4);
    await expect(plot(page, "inclusion probability").locator("rect")).toHaveCount(4);

    await button(page, "Predict with this model").click();
    await page.getByLabel("Interval").selectOption("95%");
    await button(page, "Predict").click();
    await expect(page).toHaveURL(/#\/jobs\//);
    await page.reload();
    const { predictions, level } = JSON.parse(await download(page, "JSON")) as Api["Predictions"];
    expect(level).toBe(0.95);
    await expect(column(table(page, "predictions"), 5).first()).toHaveText(
      predictions[0]?.lower?.toFixed(2) ?? "?",
    );
    await expect(dots(plot(page, "Each site's pKa"))).toHaveCount(96);
    await expect(dots(plot(page, "Predicted against measured"))).toHaveCount(73);
    expect((await download(page, "CSV")).trim().split("\n")).toHaveLength(97);
  },
);

test("cross-validation follows the chosen methods, group and costs", async ({ page }) => {
  await page.goto("/#/pka");
  await button(page, "Load a synthetic table").click();
  await page.getByText("Change how they are read").click();
  await page.getByRole("group", { name: "Methods" }).getByLabel("dynamics").uncheck();
  await expect(card(page, "How the files were read")).toContainText("3 methods");
  await page.getByLabel("Keep together").selectOption("protein");
  await page.getByText("Costs and more options").click();
  await page.getByLabel("Splits").fill("20");
  for (const [index, method] of METHODS.slice(0, 3).entries())
    await page.getByLabel(`Cost of ${method}`).fill(String(10 ** index));
  await button(page, "Cross-validate").click();

  const study = JSON.parse(await download(page, "JSON")) as Api["Study"];
  expect(study).toMatchObject({ group: "protein", splits: 20 });
  expect(study.results[0]?.methods).toEqual(METHODS.slice(0, 3));
  await expect(plot(page, "Box plots").locator("rect")).toHaveCount(study.results.length);
  await expect(dots(plot(page, "Accuracy against cost"))).toHaveCount(study.budgets.length);
});

test("a predictor's file is joined with measurements", async ({ page }) => {
  await page.goto("/#/pka");
  await choose(page, ZONE, [
    file("1abc.pka", propka(3.53)),
    file("measured.csv", "site,residue,experimental\nA:18,ASP,2.7\n"),
  ]);
  await expect(card(page, "How the files were read")).toContainText("2 rows of propka output");
  await expect(table(page, "sites").locator("tbody tr").first().locator("td")).toHaveText([
    "A:18",
    "ASP",
    "2.70",
    "3.53",
  ]);
  expect(await download(page, "CSV")).toContain("A:35,GLU,,6.1");
});

test.describe(() => {
  test.use({ refusals: [422] });

  test("a table that cannot be read says why, until it is mended", async ({ page }) => {
    await page.goto("/#/pka");
    await choose(page, ZONE, file("table.csv", ""));
    await expect(page.getByRole("alert")).toContainText("table.csv");
    await button(page, "Remove table.csv").click();
    await choose(page, ZONE, file("table.csv", read(TABLE)));
    await expect(card(page, "How the files were read")).toContainText("96 sites");
    await expect(page.getByRole("alert")).toHaveCount(0);
  });
});
