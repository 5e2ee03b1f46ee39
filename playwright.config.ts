import { defineConfig } from "@playwright/test";
import { chromium, firefox } from "./tests/e2e/support/browsers";

// Browser tests read real time. When the machine stalls, the stall rightly shows in some phase and
// spoils that reading, so it is taken again. A fault fails each time; the summary names retaken tests.
const inBrowser = { testDir: "tests/e2e", retries: 2 };

export default defineConfig({
  // Tests plant delays and read them back, so they must not compete for the processor.
  workers: 1,
  forbidOnly: true,
  timeout: 60_000,
  reporter: "list",
  projects: [
    { name: "unit", testDir: "tests/unit" },
    { name: "tap", testDir: "tests/tap" },
    { ...inBrowser, name: "chromium", use: chromium(), grepInvert: /@firefox-only/ },
    { ...inBrowser, name: "firefox", use: firefox(), grep: /@firefox/ },
  ],
});
