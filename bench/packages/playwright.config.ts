import { defineConfig } from "@playwright/test";
import { chromium } from "../../tests/e2e/support/browsers";

export default defineConfig({
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  outputDir: "../../test-results/packages",
  use: chromium(),
});
