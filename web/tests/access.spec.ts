// Keyboard, phone, dark mode, and the rules that axe can check.

import type { Locator, Page } from "@playwright/test";
import axe from "axe-core";
import { expect, test } from "./fixtures.ts";
import { button, card, plot, runExample, table } from "./user.ts";

const EXAMPLES = [
  ["rank", "Rank models"],
  ["rank", "Rank models", "Example of a complex"],
  ["rank", "Rank models", "Example of a batch"],
  ["pka", "From a structure"],
  ["rankers", "Evaluate a ranker"],
  ["rankers", "Train a ranker"],
  ["pka", "Predict"],
  ["pka", "Fit"],
  ["pka", "Cross-validate"],
] as const;

async function audit(page: Page) {
  await expect(page.locator(".waiting, [aria-busy=true]")).toHaveCount(0);
  await page.evaluate(axe.source);
  const { violations, overflow } = await page.evaluate(async () => ({
    violations: (await (window as unknown as { axe: typeof axe }).axe.run()).violations,
    overflow: document.documentElement.scrollWidth - innerWidth,
  }));
  expect
    .soft(
      violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html ?? ""}`),
      page.url(),
    )
    .toEqual([]);
  expect.soft(overflow, `${page.url()} fits the window`).toBeLessThanOrEqual(0);
}

for (const [colorScheme, width] of [
  ["light", 1360],
  ["dark", 360],
] as const) {
  test(`every page and example is accessible in ${colorScheme} at ${width} pixels`, async ({ page }) => {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    for (const [at, form, label] of EXAMPLES) {
      await runExample(page, at, form, label);
      await audit(page);
    }
    for (const at of ["rank", "rankers", "rankers/default", "jobs", "pka/example", "pka"]) {
      await page.goto(`/#/${at}`);
      await audit(page);
    }
    await button(page, "Load a synthetic table").click();
    await expect(table(page, "sites")).toBeVisible();
    for (const summary of await page.locator("summary").all()) await summary.click();
    await audit(page);
  });
}

async function tabTo(target: Locator) {
  await expect(target).toBeVisible();
  for (let presses = 0; presses < 30; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await target.page().keyboard.press("Tab");
  }
  await expect(target).toBeFocused({ timeout: 1 });
}

test("a ranking can be made and explored by keyboard alone", async ({ page }) => {
  await page.goto("/");
  await tabTo(button(page, "Run an example"));
  await page.keyboard.press("Enter");
  await tabTo(table(page, "models"));
  await page.keyboard.press("ArrowDown");
  await expect(card(page, /^#2 /).locator("[aria-busy=false] canvas")).toBeVisible();
  await tabTo(button(page.getByRole("group", { name: "Measure of accuracy" }), "RMSD (Å)"));
  await page.keyboard.press("Space");
  await expect(plot(page, "Score against RMSD")).toBeVisible();

  await tabTo(page.getByRole("application"));
  const picture = () => page.locator("canvas").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  const before = await picture();
  await page.keyboard.press("ArrowRight");
  await expect.poll(picture).not.toBe(before);
});
