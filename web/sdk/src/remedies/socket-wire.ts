/** Audio, or an object that travels as JSON. The members `seq` and `ack` are the wire's own. */
export type Payload = ArrayBuffer | ArrayBufferView | object;
export type Encoded = string | Uint8Array<ArrayBuffer>;
export type Decoded =
  | { ack: number }
  | { seq: number; audio: ArrayBuffer }
  | { seq: number; message: Record<string, unknown> };

const HEADER_BYTES = 4;

/** Copies the payload, so that the caller may reuse its buffer. */
export function encode(seq: number, payload: Payload): Encoded {
  const view = payload instanceof ArrayBuffer ? new DataView(payload) : payload;
  if (!ArrayBuffer.isView(view)) return JSON.stringify({ ...view, seq });
  const frame = new Uint8Array(HEADER_BYTES + view.byteLength);
  new DataView(frame.buffer).setUint32(0, seq);
  frame.set(new Uint8Array(view.buffer, view.byteOffset, view.byteLength), HEADER_BYTES);
  return frame;
}

export const sizeOf = (data: Encoded): number =>
  typeof data === "string" ? new TextEncoder().encode(data).length : data.length;

/** Returns nothing for what the protocol does not allow. */
export function decode(data: string | ArrayBuffer): Decoded | undefined {
  try {
    if (typeof data !== "string") {
      return { seq: new DataView(data).getUint32(0), audio: data.slice(HEADER_BYTES) };
    }
    const { seq, ...message } = JSON.parse(data);
    if (Number.isInteger(seq)) return { seq, message };
    return Number.isInteger(message.ack) ? { ack: message.ack } : undefined;
  } catch {
    return undefined;
  }
}
