import { expect, test } from "./fixtures.ts";
import { button, card, choose, download, runCurl, runExample, UBIQUITIN } from "./user.ts";

test.describe(() => {
  test.use({ flags: ["--threads", "1"], refusals: [404] });

  test(
    "a running job shows its progress, and can be cancelled and deleted",
    { tag: "@main" },
    async ({ page }) => {
      await page.goto("/#/rankers");
      const form = card(page, "Evaluate a ranker");
      await form.getByText("More options").click();
      // Thousands of trainings: far longer than the test.
      await form.getByLabel("Splits").fill("10000");
      await button(form, "Run an example").click();
      await expect(card(page, "Working").getByRole("progressbar")).toBeVisible();
      const link = page.url();
      await page.getByRole("link", { name: "Jobs" }).click();
      const job = page.getByRole("listitem").filter({ hasText: "Evaluation" });
      await button(job, /^Cancel/).click();
      await expect(job).toContainText("Cancelled");

      page.once("dialog", (dialog) => void dialog.accept());
      await button(job, /^Delete/).click();
      await expect(page.getByText("No jobs yet")).toBeVisible();
      await page.goto(link);
      await expect(page.getByRole("alert")).toContainText("job");
    },
  );
});

test.describe(() => {
  test.use({ flags: ["--token", "open-sesame"], refusals: [401] });

  test("a token is asked for once, and stays out of links and curl lines", async ({ page }) => {
    await page.goto("/");
    const prompt = page.getByRole("dialog");
    await expect(prompt).toContainText("needs a token");
    await page.keyboard.type("wrong\n");
    await expect(prompt).toContainText("refused that token");
    await page.keyboard.type("open-sesame\n");
    await expect(prompt).toBeHidden();

    await choose(page, "Models", `${UBIQUITIN}/native.pdb`);
    const ranking = await runCurl(card(page, "Rank models"), UBIQUITIN, { MARGINAL_TOKEN: "open-sesame" });
    expect(ranking).toMatchObject({ decoys: [{ name: "native.pdb" }] });
    await expect(page.locator("pre")).not.toContainText("sesame");

    await runExample(page, "rank", "Rank models");
    await page.reload();
    expect(await download(page, "TSV")).toContain("model_1.pdb");
    expect(page.url()).not.toContain("sesame");
  });
});
