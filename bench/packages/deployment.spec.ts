// No container engine, systemd or GitHub runs here. Their files are checked by their makers'
// tools, and the commands in them are run as written, on the trial's own paths and ports.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { get } from "node:https";
import { expect } from "@playwright/test";
import { play, usualReply } from "../../tests/e2e/support/replies";
import { startSite } from "../../tests/e2e/support/site";
import {
  ARCHIVE,
  ask,
  expectTurnShown,
  PACKAGES,
  REPOSITORY,
  read,
  replacing,
  run,
  serveChat,
  TOKEN,
  test,
} from "./trial";

const DEPLOY = `${ARCHIVE}/deploy`;
const ANY_PORT = "127.0.0.1:0";
const TOKENS = { TOKENGLASS_READ_TOKENS: TOKEN };

function writeSettings(folder: string, origin: string) {
  const settings = replacing(read(`${DEPLOY}/tokenglass.toml`), { "https://shop.example": origin });
  writeFileSync(`${folder}/tokenglass.toml`, settings);
}

async function freePort() {
  const { port, stop } = await startSite();
  stop();
  return port;
}

test("nginx: a turn passes over TLS, and nothing else does", async ({
  page,
  folder,
  site,
  start,
  keep,
}) => {
  writeSettings(folder, site.url);
  const collector = await start(["tokenglass", "serve", "--listen", ANY_PORT], TOKENS);
  const port = await freePort();
  const certificate = `openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=trial
    -addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem`;
  await run(certificate.split(/\s+/), { cwd: folder });
  const example = replacing(read(`${DEPLOY}/nginx.conf`), {
    "127.0.0.1:4318": new URL(collector).host,
    "listen 443": `listen 127.0.0.1:${port}`,
    "/etc/ssl/tokenglass": folder,
  });
  const scratch = ["client_body", "proxy", "fastcgi", "scgi", "uwsgi"].map(
    (name) => `${name}_temp_path ${name};`,
  );
  writeFileSync(
    `${folder}/nginx.conf`,
    `daemon off; master_process off; pid pid; events {}
     http { access_log off; ${scratch.join(" ")}\n${example} }`,
  );
  const flags = ["-p", folder, "-c", "nginx.conf", "-e", "stderr"];
  const nginx = spawn(`${PACKAGES}/nginx/usr/sbin/nginx`, flags, { stdio: "inherit" });
  keep({ stop: () => nginx.kill() && once(nginx, "close") });

  // With a good token, so that only nginx can be what refuses.
  const headers = { authorization: `Bearer ${TOKEN}` };
  const ca = read(`${folder}/fullchain.pem`);
  const statusOf = async (path: string) => {
    const [response] = await once(get({ host: "127.0.0.1", port, path, headers, ca }), "response");
    return response.resume().statusCode;
  };
  await expect(() => statusOf("/tokenglass.js")).toPass();
  for (const script of ["", "-voice", "-voice-worklet"]) {
    expect(await statusOf(`/tokenglass${script}.js`)).toBe(200);
  }
  for (const path of ["/", "/api/v1/turns", "/metrics", "/healthz", "/v1/traces", "/v1/beacons/"]) {
    expect(await statusOf(path), path).toBe(404);
  }
  // nginx reads this as the script, and so must the collector.
  expect(await statusOf("/api/v1/turns/..%2F..%2F..%2Ftokenglass.js")).toBe(200);

  await ask(page, serveChat(site, `https://127.0.0.1:${port}`));
  await expectTurnShown(page, collector, TOKEN);
});

test("systemd: the unit is sound, and its command works", async ({ page, folder, site, start }) => {
  const unit = replacing(read(`${DEPLOY}/tokenglass.service`), { "/usr/local/bin": ARCHIVE });
  writeFileSync(`${folder}/tokenglass.service`, unit);
  const { stderr } = await run(["systemd-analyze", "verify", `${folder}/tokenglass.service`]);
  expect(stderr).toBe("");

  writeSettings(folder, site.url);
  const command = replacing(/^ExecStart=(.*)/m.exec(unit)?.[1] ?? "", {
    "${CREDENTIALS_DIRECTORY}": folder,
    "/var/lib": folder,
  });
  const collector = await start([...command.split(" "), "--listen", ANY_PORT], TOKENS);
  await ask(page, serveChat(site, collector));
  await expectTurnShown(page, collector, TOKEN);
});

test("the Dockerfile: its command works", async ({ page, folder, site, start }) => {
  const file = replacing(read(`${REPOSITORY}/Dockerfile`), {
    "0.0.0.0:4317": ANY_PORT,
    "0.0.0.0:4318": ANY_PORT,
    "/var/lib": folder,
  });
  const command = file.match(/(?<=^(ENTRYPOINT|CMD) ).*/gm)?.flatMap((list) => JSON.parse(list));
  const collector = await start(command ?? [], TOKENS);
  await ask(page, serveChat(site, collector));
  await expectTurnShown(page, collector, TOKEN);
});

test("Compose: the file is sound, and its collector works on ClickHouse's engine", async ({
  page,
  folder,
  site,
  start,
  keep,
}) => {
  const config = ["docker-compose", "--env-file", "/dev/null", "config", "--format", "json"];
  const cwd = `${REPOSITORY}/deploy`;
  await expect(run(config, { cwd })).rejects.toThrow("set it in deploy/.env");
  const { stdout } = await run(config, { cwd, env: { ...TOKENS, CLICKHOUSE_PASSWORD: "secret" } });
  const { collector: service, clickhouse } = JSON.parse(stdout).services;
  expect(service.environment).toMatchObject({
    TOKENGLASS_STORE_USER: clickhouse.environment.CLICKHOUSE_USER,
    TOKENGLASS_STORE_PASSWORD: clickhouse.environment.CLICKHOUSE_PASSWORD,
  });

  const engine = spawn(".venv/bin/python", ["tests/clickhouse/front.py"], { cwd: REPOSITORY });
  keep({ stop: () => engine.stdin.end() && once(engine, "close") });
  const [url] = await once(engine.stdout, "data");
  const command = replacing(service.command.join(" "), {
    "0.0.0.0:4318": ANY_PORT,
    "http://clickhouse:8123": String(url).trim(),
  });
  writeSettings(folder, site.url);
  const collector = await start(["tokenglass", ...command.split(" ")], service.environment);
  await ask(page, serveChat(site, collector));
  await expectTurnShown(page, collector, TOKEN);
  // Its container cannot write.
  expect(readdirSync(folder)).toEqual(["tokenglass.toml"]);
});

test("GitHub Actions: the workflows are sound", async () => {
  const folder = `${REPOSITORY}/.github/workflows`;
  const own = readdirSync(folder).map((name) => `${folder}/${name}`);
  await run(["actionlint", ...own, `${DEPLOY}/github-workflow.yml`]);
});

test("GitHub Actions: the steps fail a slower preview", async ({ folder, site, keep }) => {
  const preview = keep(await startSite());
  for (const [server, wait] of [
    [site, 100],
    [preview, 1500],
  ] as const) {
    serveChat(server, "");
    server.on("/chat", play(usualReply(wait)));
  }
  await run(["tar", "-czf", `${folder}/release`, "-C", PACKAGES, "archive"]);
  site.on("/release", (_, response) => response.end(readFileSync(`${folder}/release`)));

  const env = {
    ARCHIVE_URL: `${site.url}/release`,
    PRODUCTION_URL: site.url,
    PREVIEW_URL: preview.url,
    BUDGET: "ttft.visible p90 < 800ms",
    ROUNDS: "11",
    GITHUB_PATH: `${folder}/path`,
    GITHUB_STEP_SUMMARY: `${folder}/summary`,
    PATH: process.env.PATH ?? "",
  };
  const statuses = [];
  const steps = /^ {8}run: \|?(.*(?:\n {10}.*)*)/gm;
  for (const [, script] of read(`${DEPLOY}/github-workflow.yml`).matchAll(steps)) {
    const step = run(["bash", "-eo", "pipefail", "-c", script], { cwd: folder, env });
    statuses.push(await step.then(() => 0).catch(({ code }) => code));
    env.PATH = `${read(env.GITHUB_PATH).trim()}:${process.env.PATH}`;
  }
  expect(statuses).toEqual([0, 0, 1, 1]);
  expect(read(env.GITHUB_STEP_SUMMARY)).toMatch(/is missed.*worse/s);
});
