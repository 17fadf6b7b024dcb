// Numbers, sizes and times as people read them.

export const ABSENT = "–";

export function fixed(value: number | null | undefined, digits = 2): string {
  return value == null ? ABSENT : value.toFixed(digits).replace(/^-(?=[0.]+$)/, "");
}

export function percent(share: number | null | undefined): string {
  if (share == null) return ABSENT;
  if (share > 0 && share < 0.005) return "<1%";
  return share < 1 && share >= 0.995 ? ">99%" : `${Math.round(100 * share)}%`;
}

/** For numbers of any size, such as weights and p-values. */
export function significant(value: number | null | undefined): string {
  if (value == null) return ABSENT;
  return value !== 0 && Math.abs(value) < 1e-3
    ? value.toExponential(1)
    : String(Number(value.toPrecision(3)));
}

export const whole = (value: number) => value.toLocaleString("en");
export const count = (number: number, noun: string) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
export const sentence = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export function bytes(size: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(size, 1)) / 3));
  return `${significant(size / 1000 ** power)} ${["B", "kB", "MB", "GB"][power] ?? ""}`;
}

export const moment = (time: string) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export function duration(from: string, to: string): string {
  const seconds = (Date.parse(to) - Date.parse(from)) / 1000;
  if (seconds < 1) return "under 1 s";
  return seconds < 120 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`;
}
