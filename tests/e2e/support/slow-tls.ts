import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createSecureServer } from "node:http2";
import { connect, createServer } from "node:net";
import { startSite } from "./site";

/** An HTTP/2 site, behind a relay that holds up the start of each TLS handshake. */
export async function startSlowTlsSite(delayMs) {
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout - -out -";
  const pem = execFileSync("openssl", request.split(" "), { stdio: ["ignore", "pipe", "ignore"] });
  const site = await startSite(createSecureServer({ key: pem, cert: pem }));

  const relay = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ port: site.port, host: "127.0.0.1", noDelay: true });
    client.on("error", () => upstream.destroy());
    upstream.on("error", () => client.destroy()).pipe(client);
    setTimeout(() => client.pipe(upstream), delayMs);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");

  return {
    on: site.on,
    url: `https://127.0.0.1:${relay.address().port}`,
    stop() {
      site.stop();
      relay.close();
    },
  };
}
