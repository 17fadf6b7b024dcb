// What a table's columns hold, and how they sort.

import { ABSENT, fixed } from "../format";

type Maybe<T> = T | null | undefined;

export interface Column<Row> {
  label: string;
  about?: string;
  /** The least that it needs, in pixels. */
  width: number;
  isText: boolean;
  /** Whether the best values are the highest. */
  highFirst?: boolean;
  value: (row: Row) => Maybe<string | number>;
  text: (row: Row) => string;
}

export interface Order {
  label: string;
  descending: boolean;
}

export function textColumn<Row>(label: string, value: (row: Row) => Maybe<string>, width = 140): Column<Row> {
  return { label, width, isText: true, value, text: (row) => value(row) || ABSENT };
}

type NumberStyle<Row> = Partial<Pick<Column<Row>, "about" | "width" | "highFirst" | "text">> & {
  show?: (value: Maybe<number>) => string;
};

export function numberColumn<Row>(
  label: string,
  value: (row: Row) => Maybe<number>,
  { show = fixed, ...style }: NumberStyle<Row> = {},
): Column<Row> {
  const width = Math.min(520, Math.max(64, 30 + 7.5 * label.length));
  return { label, width, isText: false, value, text: (row) => show(value(row)), ...style };
}

/** Room for the longest of these texts. */
export const widthOf = (texts: string[]) =>
  Math.min(520, 28 + 8 * texts.reduce((most, text) => Math.max(most, text.length), 12));

export const decimals = (digits: number) => (value: Maybe<number>) => fixed(value, digits);

/** The columns that have something to show. */
export const filled = <Row>(rows: Row[], columns: Column<Row>[]) =>
  columns.filter((column) => rows.some((row) => (column.value(row) ?? "") !== ""));

/** model_2 comes before model_10. */
const collator = new Intl.Collator("en", { numeric: true });

/** Gaps come last in either direction. */
export function sortRows<Row>(rows: Row[], columns: Column<Row>[], order?: Order): Row[] {
  const value = columns.find((column) => column.label === order?.label)?.value;
  if (!value) return rows;
  const sign = order?.descending ? -1 : 1;
  return rows.toSorted((one, other) => {
    const [a, b] = [value(one), value(other)];
    if (a == null || b == null) return Number(a == null) - Number(b == null);
    return (
      sign * (typeof a === "number" && typeof b === "number" ? a - b : collator.compare(String(a), String(b)))
    );
  });
}
