import { safe } from "../host";

interface DeviceHints extends Navigator {
  deviceMemory?: number;
  connection?: { effectiveType?: string };
}

const UNMASKED_RENDERER = 0x9246;

let gpu: string | undefined;

/** A WebGL context is costly, so this runs once, and only after a turn. */
const readGpu = safe((): string => {
  const gl = new OffscreenCanvas(1, 1).getContext("webgl") as WebGLRenderingContext;
  gl.getExtension("WEBGL_debug_renderer_info");
  return gl.getParameter(UNMASKED_RENDERER);
});

export function readDevice(mayReadGpu: boolean): Record<string, unknown> {
  const { hardwareConcurrency: cores, deviceMemory: memory, connection }: DeviceHints = navigator;
  const weakest = Math.min(cores, memory ?? cores);
  if (mayReadGpu) gpu ??= readGpu() ?? "";
  return {
    device: weakest <= 2 ? "low" : weakest < 8 ? "mid" : "high",
    gpu,
    memory,
    network: connection?.effectiveType,
  };
}
