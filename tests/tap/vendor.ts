import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createSecureServer } from "node:http2";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { constants, createGzip } from "node:zlib";

/** The bodies of one exchange, before any compression. */
export interface Bodies {
  request: Buffer;
  response: Buffer;
}

const CERTIFICATE_REQUEST =
  "req -x509 -newkey rsa:2048 -nodes -subj /CN=vendor -keyout - -out - " +
  "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";

/**
 * Serves the model at `modelUrl` as a vendor would, with TLS, HTTP/2 and gzip, and records what it
 * gets and sends. It answers the first attempt with 429. Its certificate goes to `pemFile`.
 */
export async function startVendor(modelUrl: string, pemFile: string) {
  const pem = execFileSync("openssl", CERTIFICATE_REQUEST.split(" "), { stdio: "pipe" });
  writeFileSync(pemFile, pem);
  const exchanges: Bodies[] = [];

  const server = createSecureServer({ key: pem, cert: pem }, async (incoming, outgoing) => {
    const exchange = { request: await buffer(incoming), response: Buffer.alloc(0) };
    if (exchanges.push(exchange) === 1) {
      outgoing.writeHead(429, { "retry-after-ms": "1" }).end();
      return;
    }
    const reply = await fetch(modelUrl + incoming.url, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: exchange.request,
    });
    outgoing.writeHead(reply.status, {
      "content-type": `${reply.headers.get("content-type")}`,
      "content-encoding": "gzip",
    });
    async function* recorded() {
      for await (const bytes of reply.body ?? []) {
        exchange.response = Buffer.concat([exchange.response, bytes]);
        yield bytes;
      }
    }
    await pipeline(recorded, createGzip({ flush: constants.Z_SYNC_FLUSH }), outgoing);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return { url: `https://127.0.0.1:${port}`, exchanges, stop: () => server.close() };
}
