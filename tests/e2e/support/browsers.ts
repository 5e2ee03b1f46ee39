import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The browser that `variable` names, else the first on the PATH, else the one in macOS's place. */
function find(variable, names, onMac) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env[variable] ?? [...onPath, onMac].find((path) => existsSync(path));
  if (!found) throw new Error(`install ${names[0]}, or set ${variable} to its path`);
  return found;
}

export function chromium() {
  const executablePath = find(
    "CHROMIUM",
    ["chromium", "chromium-browser", "google-chrome"],
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  );
  return {
    browserName: "chromium",
    launchOptions: {
      executablePath,
      args: ["--disable-quic", "--ignore-certificate-errors"],
      ignoreDefaultArgs: ["--disable-back-forward-cache"],
    },
  };
}

export function firefox() {
  const executablePath = find(
    "FIREFOX",
    ["firefox-esr", "firefox"],
    "/Applications/Firefox.app/Contents/MacOS/firefox",
  );
  // This channel drives a stock Firefox over WebDriver BiDi. Playwright is pinned, because later
  // versions send commands that Firefox ESR lacks.
  return {
    browserName: "firefox",
    channel: "moz-firefox",
    ignoreHTTPSErrors: true,
    launchOptions: { executablePath },
  };
}
