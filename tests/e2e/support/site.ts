import { once } from "node:events";
import { createServer } from "node:http";

/** Serves handlers by path on a free loopback port. `server` may be an HTTP/2 or TLS one. */
export async function startSite(server = createServer()) {
  const handlers = new Map();
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket.setNoDelay(true)));
  server.on("request", (request, response) => {
    const handler = handlers.get(request.url.split("?")[0]);
    if (handler) handler(request, response);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();

  return {
    port,
    url: `http://127.0.0.1:${port}`,
    on: (path, handler) => handlers.set(path, handler),
    file(path, type, body, headers = {}) {
      handlers.set(path, (_, response) => {
        response.writeHead(200, { "content-type": `${type}; charset=utf-8`, ...headers }).end(body);
      });
    },
    stop() {
      for (const socket of sockets) socket.destroy();
      server.close();
    },
  };
}
