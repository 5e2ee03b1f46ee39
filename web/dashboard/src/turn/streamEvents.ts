import type { Timeline, TurnDetail } from "../api/types";
import { formatValue } from "../format/value";
import { t } from "../language/translate";

export interface StreamEvent {
  start: number;
  duration: number;
  /** A CSS class. */
  kind: string;
  title: string;
}

export const STALL_KINDS = {
  network: { kind: "network-stall", title: t("Network stall") },
  main_thread: { kind: "main-thread-stall", title: t("Main-thread stall") },
};

export function describeEvent({ title, start, duration }: StreamEvent): string {
  return t("{title}: {duration} at {start}", {
    title,
    duration: formatValue(duration),
    start: formatValue(start),
  });
}

/** A timeline may leave out an empty list. The metrics tell "none" from "not measured". */
export function timelineOf({ timeline, metrics }: TurnDetail): Timeline | undefined {
  if (!timeline) return undefined;
  const noLongTasks = metrics["long_task.max"] === 0;
  const noStalls = metrics["stall.network"] === 0 && !metrics["stall.main_thread"];
  return {
    ...timeline,
    long_tasks: timeline.long_tasks ?? (noLongTasks ? [] : undefined),
    stalls: timeline.stalls ?? (noStalls ? [] : undefined),
  };
}

export function longTasksOf({ long_tasks }: Timeline): StreamEvent[] | undefined {
  return long_tasks?.map(([start, duration]) => ({
    start,
    duration,
    kind: "long-task",
    title: t("Long task"),
  }));
}

export function stallsOf({ stalls }: Timeline): StreamEvent[] | undefined {
  return stalls?.map(([start, duration, cause]) => ({ start, duration, ...STALL_KINDS[cause] }));
}
