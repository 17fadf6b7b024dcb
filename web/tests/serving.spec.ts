import { readdirSync } from "node:fs";
import { expect, ROOT, test } from "./fixtures.ts";
import { read } from "./user.ts";

test("the binary serves every file of the bundle, and lets browsers keep it", async ({ request }) => {
  const paths = readdirSync(`${ROOT}/web/dist/assets`).map((name) => `assets/${name}`);
  for (const path of ["index.html", ...paths]) {
    const url = `/${path.replace("index.html", "")}`;
    const reply = await request.get(url);
    expect((await reply.text()) === read(`${ROOT}/web/dist/${path}`), `${path} is as in web/dist`).toBe(true);
    const again = await request.get(url, { headers: { "If-None-Match": reply.headers().etag ?? "" } });
    expect(again.status()).toBe(304);
  }
});

test("the page's policy allows nothing inline and nothing from outside", async ({ request }) => {
  const policy = (await request.get("/")).headers()["content-security-policy"] ?? "";
  const sources = policy.split(";").flatMap((directive) => directive.trim().split(" ").slice(1));
  expect(policy).toContain("default-src 'none'");
  expect(new Set(sources)).toEqual(new Set(["'none'", "'self'"]));
});

test("the molecule viewer is not loaded before it is needed", async ({ page }) => {
  const asked: string[] = [];
  page.on("request", (request) => asked.push(new URL(request.url()).pathname));
  await page.goto("/");
  await expect(page.getByRole("option", { name: "physics" })).toBeAttached();
  expect(asked).toContain("/assets/app.js");
  expect(asked).not.toContain("/assets/viewer.js");
});
