import { defineConfig } from "@playwright/test";
import { chromium, firefox } from "./tests/e2e/support/browsers";

// Browser tests read real time. When the machine stalls, the stall rightly shows in some phase and
// spoils that reading, so it is taken again. A fault fails each time; the summary names retaken tests.
const inBrowser = { testDir: "tests/e2e", retries: 2 };

// These hold no duration to a tight bound, so scripts/test runs them beside the others.
// A file that is not named here counts as timed, which is slower but always safe.
const UNTIMED = [
  "unit/*",
  "tap/*",
  "e2e/agent",
  "e2e/backends/exporters",
  "e2e/backends/outage",
  "e2e/backends/privacy",
  "e2e/budgets",
  "e2e/dashboard*",
  "e2e/diagnosis",
  "e2e/host-safety",
  "e2e/labels",
  "e2e/options",
  "e2e/probe-page",
  "e2e/standby",
].map((name) => `tests/${name}.spec.ts`);

const LANES = {
  timed: { testIgnore: UNTIMED, outputDir: "test-results/timed" },
  untimed: { testMatch: UNTIMED, outputDir: "test-results/untimed" },
};

/** An untimed test's browser must not hold up a timed one's. */
function inLane(browser) {
  if (process.env.LANE !== "untimed") return browser;
  const executablePath = `${import.meta.dirname}/tests/e2e/support/yielding-browser`;
  const env = { ...process.env, YIELDING_BROWSER: browser.launchOptions.executablePath };
  return { ...browser, launchOptions: { ...browser.launchOptions, executablePath, env } };
}

export default defineConfig({
  ...LANES[process.env.LANE],
  // Tests plant delays and read them back, so they must not compete for the processor.
  workers: 1,
  forbidOnly: true,
  timeout: 60_000,
  reporter: "list",
  projects: [
    { name: "unit", testDir: "tests/unit" },
    { name: "tap", testDir: "tests/tap" },
    { ...inBrowser, name: "chromium", use: inLane(chromium()), grepInvert: /@firefox-only/ },
    { ...inBrowser, name: "firefox", use: inLane(firefox()), grep: /@firefox/ },
  ],
});
