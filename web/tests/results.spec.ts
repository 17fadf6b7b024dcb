// A result shows what it is about, and its buttons act on that and nothing else.

import { EventEmitter, once } from "node:events";
import type { Api } from "../src/api/types.ts";
import { expect, test } from "./fixtures.ts";
import {
  button,
  card,
  choose,
  colouredPixels,
  column,
  dots,
  download,
  file,
  model,
  plot,
  read,
  result,
  runExample,
  TABLE,
  table,
} from "./user.ts";

const PKA = "Predictions and measurements";

test("Cancel, clicked as the job ends, leaves its result", async ({ page, request }) => {
  const sent = await request.post("/v1/rank", { data: model(1), headers: { Prefer: "respond-async" } });
  const job = (await sent.json()) as Api["Job"];
  const path = `/v1/jobs/${job.id}`;
  await expect.poll(async () => (await request.get(`${path}/result`)).status()).toBe(200);
  // The page has not yet heard that it ended.
  await page.route(`**${path}`, (route) =>
    route.request().method() === "GET"
      ? route.fulfill({ json: { ...job, status: "running" } })
      : route.continue(),
  );
  await page.goto(`/#/jobs/${job.id}`);
  await button(page, /^Cancel/).click();
  await page.unrouteAll();
  await expect(table(page, "models")).toBeVisible();
});

test("a downloaded model's B-factors are the plotted qualities, also on a longer target", async ({
  page,
}) => {
  await page.goto("/");
  await choose(page, "Models", file("m.pdb", model(1)));
  await page.getByText("More options").click();
  await page
    .getByLabel("Target's sequence")
    .fill("GSHMASGSMQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG");
  const plotted = page.waitForResponse(/\/models\?.*format=json/);
  await button(page, "Rank").click();
  const { residues } = (await (await plotted).json()) as Api["Inspection"];
  const atoms = (await download(card(page, "#1 m.pdb"), "PDB"))
    .split("\n")
    .filter((line) => /^ATOM.{9}CA/.test(line));
  expect(atoms).toHaveLength(76);
  atoms.forEach((line, k) =>
    expect(Number(line.slice(60, 66))).toBeCloseTo(100 * (residues[k]?.quality ?? NaN), 1),
  );
});

test("with physics, a downloaded model's B-factors are not all 0", async ({ page }) => {
  await page.goto("/");
  await page.getByRole("combobox", { name: "Ranker" }).selectOption("physics");
  await choose(page, "Models", file("m.pdb", model(1).replace(/^(ATOM.{56}).{6}/gm, "$1 17.50")));
  await button(page, "Rank").click();
  const atoms = (await download(card(page, "#1 m.pdb"), "PDB"))
    .split("\n")
    .filter((line) => line.startsWith("ATOM"));
  expect(atoms.some((line) => Number(line.slice(60, 66)) !== 0)).toBe(true);
});

test("while a model loads, the last one is not shown under its name", async ({ page }) => {
  await runExample(page, "rank", "Rank models");
  await expect(card(page, /^#1 /).locator("canvas")).toBeVisible();
  const gate = new EventEmitter();
  const released = once(gate, "open");
  await page.route(/\/models\?/, (route) => released.then(() => route.continue()));
  await column(table(page, "models"), 2).nth(1).click();
  await expect(card(page, /^#2 /)).toContainText("Loading");
  await expect(page.locator("canvas")).toHaveCount(0);
  gate.emit("open");
  await expect(card(page, /^#2 /).locator("canvas")).toBeVisible();
});

test("a model whose chain is a segment's name is drawn in colour", async ({ page }) => {
  const charmm = model(1).replace(/^(ATOM.{17}).(.{44}).*/gm, "$1 $2      PROA");
  await page.goto("/");
  await choose(page, "Models", file("charmm.pdb", charmm));
  await button(page, "Rank").click();
  await expect.poll(() => colouredPixels(page.locator("canvas"))).toBeGreaterThan(2000);
});

test("the formula on a model's page gives its predictions", async ({ page, request }) => {
  await request.post("/v1/pka/models?name=mine&features=burial", { data: read(TABLE) });
  const values: Record<string, number> = {
    empirical: 3.5,
    learned: 3.1,
    continuum: 2.4,
    dynamics: 4,
    burial: 0.9,
  };
  const answer = await request.post("/v1/pka/models/mine/predict", {
    data: [{ site: "A:1", residue: "ASP", ...values }],
  });
  const { predictions } = (await answer.json()) as Api["Predictions"];
  await page.goto("/#/pka/mine");
  const terms = table(page, "terms");
  await expect(terms).toBeVisible();
  const [, mean, sd] =
    /\(burial − (\S+)\) \/ ([\d.]*\d)/.exec(await card(page, "The model").innerText()) ?? [];
  const scaled: Record<string, number> = {
    ...values,
    Intercept: 1,
    burial: (0.9 - Number(mean)) / Number(sd),
  };
  const text = await card(page, "The model").innerText();
  const offsets = Object.entries(values).flatMap(([name, value]) => {
    const usual = new RegExp(`[(,] ?${name} ([\\d.]+)`).exec(text);
    return usual ? { name, offset: value - Number(usual[1]) } : [];
  });
  const level = offsets.reduce((sum, { offset }) => sum + offset, 0) / offsets.length;
  for (const { name, offset } of offsets) scaled[`Δ${name}`] = offset - level;
  const headers = await terms.getByRole("columnheader").allInnerTexts();
  const numbers = await column(terms, 1 + headers.indexOf("ASP")).allInnerTexts();
  const sum = (await column(terms, 1).allInnerTexts())
    .map((term, k) =>
      term.split(" × ").reduce((product, name) => product * (scaled[name] ?? NaN), Number(numbers[k])),
    )
    .reduce((a, b) => a + b);
  expect(sum).toBeCloseTo(predictions[0]?.pka ?? NaN, 1);
});

test("a result is not offered for use once its name holds another, and the newest model is chosen", async ({
  page,
  request,
}) => {
  await runExample(page, "pka", "Fit");
  await expect(button(page, "Predict with this model")).toBeVisible();
  const other = await request.post("/v1/pka/models?name=zeta&estimator=bic", { data: read(TABLE) });
  await request.put("/v1/pka/models/example", { data: await other.text() });
  await page.reload();
  await expect(card(page, "The model")).toContainText("has since been given to another");
  await expect(button(page, "Predict with this model")).toHaveCount(0);

  await request.put("/v1/pka/models/zeta", { data: await other.text() });
  await page.goto("/#/pka");
  await expect(page.getByRole("combobox", { name: "Model" })).toHaveValue("zeta");

  await runExample(page, "rankers", "Train a ranker");
  await expect(button(page, "Rank with this ranker")).toBeVisible();
  await request.put("/v1/rankers/example", { data: await (await request.get("/v1/rankers/physics")).text() });
  await page.reload();
  await expect(card(page, "Weights")).toContainText("has since been given to another");
});

test.describe(() => {
  test.use({ refusals: [502] });

  test("the chosen ranker outlasts a lost connection, and its result says that it was used", async ({
    page,
  }) => {
    await page.goto("/");
    await page.getByRole("combobox", { name: "Ranker" }).selectOption("physics");
    await page.getByRole("link", { name: "Jobs" }).click();
    await page.route("**/v1/rankers", (route) => route.fulfill({ status: 502 }));
    await page.getByRole("link", { name: "Rank", exact: true }).click();
    await expect(page.getByRole("alert")).toContainText("502");
    await button(page, "Run an example").click();
    expect(await result(page)).toMatchObject({ ranker: "physics" });
    await expect(page.getByRole("list", { name: "Options" })).toContainText("Ranker: physics");
  });
});

test("choices that cannot go together, and a taken name, are refused before any work", async ({
  page,
  request,
}) => {
  await page.goto("/");
  await choose(page, "Models", file("m.pdb", model(1)));
  await page.getByText("More options").click();
  await page.getByLabel("Use the pool's consensus").check();
  await page.getByLabel("Compare different sequences").check();
  await expect(page.getByRole("alert")).toContainText("cannot go with “Use the pool's consensus”");
  await button(page, "Rank").click();

  await page.goto("/#/rankers");
  await page.getByLabel("Store as").fill("physics");
  await expect(page.getByRole("alert")).toContainText("The name physics is taken");

  await page.goto("/#/pka");
  await button(page, "Load a synthetic table").click();
  await page.getByText("Change how they are read").click();
  await page
    .getByRole("group", { name: /^Features/ })
    .getByLabel("burial")
    .check();
  await card(page, "Fit").getByLabel("Estimator").selectOption("bic");
  await expect(page.getByRole("alert")).toContainText("BIC takes no features");
  await button(page, "Fit").click();
  expect(await (await request.get("/v1/jobs")).json()).toMatchObject({ jobs: [] });
});

test.describe(() => {
  test.use({ refusals: [409] });

  test("the server's messages speak of the page's controls", async ({ page, request }) => {
    await page.goto("/#/pka");
    await expect(page.getByText("No model is stored yet")).toBeVisible();
    await request.post("/v1/pka/models?name=model", { data: read(TABLE) });
    await choose(page, PKA, file("t.csv", "site,residue,experimental,learned\nA:1,ASP,3,3.1\n"));
    await button(page, "Fit").click();
    await expect(page.getByRole("alert")).toHaveText(
      "The name model is taken. Choose another, or delete the one that has it.",
    );
    await page.goto("/#/pka/model");
    await button(page, "Predict with this model").click();
    await button(page, "Predict").click();
    await expect(card(page, "The job failed")).toContainText("with “Allow absent methods”");
  });
});

test.describe(() => {
  test.use({ flags: ["--token", "full", "--read-token", "read"], refusals: [401] });

  test("a reader is offered no change, and can sign in again and out", async ({ page, request }) => {
    await request.post("/v1/pka/models?name=mine", {
      data: read(TABLE),
      headers: { Authorization: "Bearer full" },
    });
    const signIn = async (control: string, token: string) => {
      await button(page, control).click();
      await page.getByRole("dialog").getByLabel("Token", { exact: true }).fill(token);
      await page.keyboard.press("Enter");
    };
    await page.goto("/#/pka");
    await button(page.getByRole("dialog"), "Cancel").click();
    await expect(page.getByRole("alert")).toContainText("Sign in at the top of the page");
    await signIn("Sign in", "read");
    await expect(page.getByText("Your token is read-only")).toBeVisible();
    await expect(page.getByRole("link", { name: "mine" })).toBeVisible();
    await expect(button(page, /^Delete/)).toHaveCount(0);
    await expect(button(page, "Fit")).toBeDisabled();
    await signIn("Change token", "full");
    await expect(button(page, "Delete the model mine")).toBeVisible();
    await button(page, "Sign out").click();
    await expect(page.getByRole("dialog")).toContainText("needs a token");
  });
});

test("a long method's name is whole, and a phone shows the score beside a long model's name", async ({
  page,
}) => {
  const long = "continuum_electrostatics_eps8_with_membrane";
  await page.goto("/#/pka");
  await choose(page, PKA, file("t.csv", read(TABLE).replace("continuum", long)));
  const isWhole = (element: HTMLElement) => element.scrollWidth <= element.clientWidth;
  expect(await button(table(page, "sites"), long).evaluate(isWhole)).toBe(true);
  await button(page, "Fit").click();
  expect(await table(page, "terms").getByText(long).evaluate(isWhole)).toBe(true);

  await page.setViewportSize({ width: 360, height: 1200 });
  await page.goto("/");
  await choose(
    page,
    "Models",
    file("T1024_unrelaxed_rank_001_alphafold2_ptm_model_3_seed_000.pdb", model(1)),
  );
  await button(page, "Rank").click();
  await expect(column(table(page, "models"), 3)).toBeInViewport({ ratio: 1 });
});

test("60,000 predictions are all in the table, and a sample of them in the plots", async ({
  page,
  request,
}) => {
  await request.post("/v1/pka/models?name=mine&methods=learned", { data: read(TABLE) });
  const rows = Array.from(
    { length: 60_000 },
    (_, k) => `s${k},ASP,${2 + (k % 301) / 100},${2 + (k % 307) / 100}\n`,
  );
  const sent = await request.post("/v1/pka/models/mine/predict", {
    data: `site,residue,experimental,learned\n${rows.join("")}`,
    headers: { Prefer: "respond-async" },
  });
  await page.goto(`/#/jobs/${((await sent.json()) as Api["Job"]).id}`);
  await expect(table(page, "predictions")).toHaveAttribute("aria-rowcount", "60001");
  for (const name of ["Each site's pKa", "Predicted against measured"]) {
    await expect(dots(plot(page, name))).toHaveCount(1500);
    await expect(plot(page, name)).toContainText("1 site in 40 is drawn");
  }
});
