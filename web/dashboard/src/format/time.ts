// Times are shown in the reader's own zone and locale.

import { locale } from "../language/language";

const day = { month: "short", day: "numeric" } as const;
const minute = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
const second = { ...minute, second: "2-digit" } as const;

const formatOf = (options: Intl.DateTimeFormatOptions) => new Intl.DateTimeFormat(locale, options);
const dayAndMinute = formatOf({ ...day, ...minute });
const dayAndSecond = formatOf({ ...day, ...second });

export const formatDay = formatOf(day).format;
export const formatClock = formatOf(minute).format;
export const formatClockSeconds = formatOf(second).format;
export const formatMoment = dayAndSecond.format;
export const formatUtcMinute = formatOf({ ...day, ...minute, timeZone: "UTC" }).format;

export function formatSpan(from: number, to: number): string {
  return (to - from < 60_000 ? dayAndSecond : dayAndMinute).formatRange(from, to);
}

export const isoTime = (time: number) => new Date(time).toISOString();
