// Opens the overview at the given address, each time with an empty cache. Prints a line of JSON for
// each round: when its panels and its findings were painted, and what it asked for until then.
import { execSync } from "node:child_process";
import { chromium } from "@playwright/test";

function watchPanels() {
  const isFindings = (panel) => panel.querySelector("h2").textContent === "Findings";
  const paintedWithout = (isAwaited) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        const panels = [...document.querySelectorAll(".panel")].filter(isAwaited);
        const isBusy = panels.some((panel) => panel.querySelector('[aria-busy="true"]'));
        if (isBusy || !document.querySelector(".wait-headline")) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
      });
      observer.observe(document, { subtree: true, childList: true, attributes: true });
    });
  window.painted = Promise.all([
    paintedWithout((panel) => !isFindings(panel)),
    paintedWithout(isFindings),
  ]);
}

const [url, rounds] = process.argv.slice(2);
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? `${execSync("command -v chromium")}`.trim(),
});
for (let round = 0; round < rounds; round++) {
  const page = await browser.newPage({ locale: "en-US" });
  const requests = new Set();
  page.on("request", (request) => requests.add(request.url().match(/\/api\/v1\/.*|$/)[0]));
  await page.addInitScript(watchPanels);
  // The browser's own start, and the last round's refresh, are no part of a page's load.
  await page.goto(new URL("/healthz", url).href);
  await page.waitForTimeout(1500);
  await page.goto(url, { waitUntil: "commit" });
  const [panels, findings] = await page.evaluate(() => window.painted);
  if (await page.getByRole("alert").count()) throw new Error("the overview shows an error");
  console.log(JSON.stringify({ panels, findings, requests: [...requests].filter(Boolean) }));
  await page.close();
}
await browser.close();
