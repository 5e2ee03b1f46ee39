// Adds to a turn's figures. Adding 0 says that the thing was looked for, and not found.

import type { Exchange } from "./conversation";

export function add({ readings }: Exchange, name: string, amount: number): void {
  readings[name] = (readings[name] ?? 0) + amount;
}

export function raise({ readings }: Exchange, name: string, amount: number): void {
  readings[name] = Math.max(readings[name] ?? 0, amount);
}

export function addLongTask(exchange: Exchange, ms: number): void {
  add(exchange, "long_task.total", ms);
  raise(exchange, "long_task.max", ms);
}

export function addUnderruns(exchange: Exchange, count: number, ms: number): void {
  add(exchange, "audio.underruns", count);
  add(exchange, "audio.underrun_time", ms);
}
