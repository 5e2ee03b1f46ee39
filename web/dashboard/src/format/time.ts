// Times are shown in the reader's own zone.

const day = { month: "short", day: "numeric" } as const;
const clock = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;

function formatter(options: Intl.DateTimeFormatOptions): (time: number) => string {
  return new Intl.DateTimeFormat("en", options).format;
}

export const formatDay = formatter(day);
export const formatClock = formatter(clock);
export const formatClockSeconds = formatter({ ...clock, second: "2-digit" });
export const formatMoment = formatter({ ...day, ...clock, second: "2-digit" });

const spanFormat = new Intl.DateTimeFormat("en", { ...day, ...clock });
const shortSpanFormat = new Intl.DateTimeFormat("en", { ...day, ...clock, second: "2-digit" });

export function formatSpan(from: number, to: number): string {
  return (to - from < 60_000 ? shortSpanFormat : spanFormat).formatRange(from, to);
}
