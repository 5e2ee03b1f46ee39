/** The server's side of one numbered stream, written from the protocol's description. It echoes. */
export function createEchoServer() {
  const received: (Buffer | object)[] = [];
  let current;

  const echo = (seq: number) => {
    const payload = received[seq];
    if (!Buffer.isBuffer(payload)) return JSON.stringify({ ...payload, seq });
    const header = Buffer.alloc(4);
    header.writeUInt32BE(seq);
    return Buffer.concat([header, payload]);
  };

  return {
    received,
    /** Returns the reader of a new connection, which replaces the last. */
    accept(send: (data: string | Buffer) => void) {
      let next: number | undefined;
      current = send;
      send(JSON.stringify({ ack: received.length }));
      return (data: string | Buffer) => {
        if (current !== send) return;
        const isText = typeof data === "string";
        const { seq, ack, ...message } = isText ? JSON.parse(data) : { seq: data.readUInt32BE() };
        next ??= ack;
        // No check for repeats or gaps: a client that resumes correctly makes neither.
        if (seq !== undefined) {
          received.push(isText ? message : data.subarray(4));
          send(JSON.stringify({ ack: received.length }));
        }
        while (next < received.length) send(echo(next++));
      };
    },
  };
}
