import type { Api } from "../src/api/types.ts";
import { expect, ROOT, test } from "./fixtures.ts";
import { button, card, chooseFolder, column, dots, download, plot, table } from "./user.ts";

test("a ranker is trained, compared, evaluated and deleted", async ({ page, request }) => {
  const { rankers } = (await (await request.get("/v1/rankers")).json()) as Api["RankerList"];
  const builtIn = rankers.map(({ name }) => name);
  await page.goto("/#/rankers");
  await chooseFolder(page, "Targets", `${ROOT}/examples/ranking`);
  await page.getByLabel("Store as").fill("mine");
  await page.getByLabel("Start from").selectOption("physics");
  await button(page, "Train").click();
  await expect(page).toHaveURL(/#\/jobs\//);
  const { training } = JSON.parse(await download(page, "JSON")) as Api["RankerFile"];
  await expect(dots(plot(page, "Loss after each evaluation"))).toHaveCount(training?.loss_curve.length ?? -1);
  await expect(card(page, "Weights").getByRole("columnheader")).toHaveText(["Weight", "physics", "mine"]);
  await button(page, "Rank with this ranker").click();
  await expect(page.getByRole("combobox", { name: "Ranker" })).toHaveValue("mine");

  await page.getByRole("link", { name: "Rankers" }).click();
  await expect(page.getByRole("columnheader")).toHaveText(["Weight", ...builtIn, "mine"]);
  await page.getByRole("combobox", { name: "Ranker" }).selectOption("mine");
  await button(page, "Evaluate").click();
  await expect(column(table(page, "targets"), 1)).toHaveText([/crambin/, /ubiquitin/]);
  expect(JSON.parse(await download(page, "JSON"))).toMatchObject({ ranker: "mine" });

  await page.goBack();
  page.once("dialog", (dialog) => void dialog.accept());
  await button(page, "Delete the ranker mine").click();
  await expect(card(page, "Stored rankers").getByRole("link")).toHaveText(builtIn);
});
