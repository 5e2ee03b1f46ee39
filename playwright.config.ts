import { defineConfig } from "@playwright/test";
import { chromium, firefox } from "./tests/e2e/support/browsers";

export default defineConfig({
  // Tests plant delays and read them back, so they must not compete for the processor.
  workers: 1,
  forbidOnly: true,
  timeout: 60_000,
  reporter: "list",
  projects: [
    { name: "unit", testDir: "tests/unit" },
    { name: "tap", testDir: "tests/tap" },
    { name: "chromium", testDir: "tests/e2e", use: chromium(), grepInvert: /@firefox-only/ },
    { name: "firefox", testDir: "tests/e2e", use: firefox(), grep: /@firefox/ },
  ],
});
