// Opens the page at the given address, and plays the given WAV file as Chromium's microphone.
import { execSync } from "node:child_process";
import { chromium } from "@playwright/test";

const [url, recording, seconds] = process.argv.slice(2);
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? `${execSync("command -v chromium")}`.trim(),
  args: [
    "--use-fake-ui-for-media-stream",
    "--use-fake-device-for-media-stream",
    `--use-file-for-fake-audio-capture=${recording}%noloop`,
  ],
});
const page = await browser.newPage();
page.on("pageerror", (error) => console.error(error));
await page.goto(url);
await page.getByRole("button").click();
await page.waitForTimeout(seconds * 1000);
console.log(await page.getByRole("status").textContent());
// Leaving the page sends the beacons that are still held.
await page.goto("about:blank");
await page.waitForTimeout(1000);
await browser.close();
