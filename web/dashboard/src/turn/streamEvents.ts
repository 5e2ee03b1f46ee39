import type { Timeline } from "../api/types";

export interface StreamEvent {
  start: number;
  duration: number;
  /** A CSS class. */
  kind: string;
  title: string;
}

export const STALL_KINDS = {
  network: { kind: "network-stall", title: "Network stall" },
  main_thread: { kind: "main-thread-stall", title: "Main-thread stall" },
};

export function longTasksOf({ long_tasks }: Timeline): StreamEvent[] | undefined {
  return long_tasks?.map(([start, duration]) => ({
    start,
    duration,
    kind: "long-task",
    title: "Long task",
  }));
}

export function stallsOf({ stalls }: Timeline): StreamEvent[] | undefined {
  return stalls?.map(([start, duration, cause]) => ({ start, duration, ...STALL_KINDS[cause] }));
}
