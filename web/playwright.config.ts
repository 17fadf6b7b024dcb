import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";
import type { Fixtures } from "./tests/fixtures.ts";

const chromium = {
  launchOptions: {
    executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
    // WebGL in software, for machines with no graphics card.
    args: ["--enable-unsafe-swiftshader", "--disable-quic"],
  },
};

export default defineConfig<Fixtures>({
  testDir: "tests",
  forbidOnly: true,
  workers: 1,
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 60_000 },
  use: { viewport: { width: 1360, height: 900 }, screenshot: "only-on-failure" },
  projects: [
    { name: "chromium", use: chromium },
    { name: "nginx", use: { ...chromium, behindNginx: true }, grep: /@main/ },
  ],
});
