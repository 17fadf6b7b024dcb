// A sortable table that draws only the rows in view, so that 10,000 cost no more than 20.

import { useEffect, useId, useMemo, useRef, useState } from "preact/hooks";
import { whole } from "../format";
import { sortRows, type Column, type Order } from "./columns";

/** In pixels, as results.css has it. */
const ROW_HEIGHT = 32;
const SPARE_ROWS = 8;

interface Props<Row> {
  label: string;
  rows: Row[];
  /** Memoised, like `rows`. */
  columns: Column<Row>[];
  /** How many rows show at once. */
  height?: number;
  selected?: Row;
  onSelect?: (row: Row) => void;
}

export function Table<Row>({ label, rows, columns, height = 10, selected, onSelect }: Props<Row>) {
  const id = useId();
  const frame = useRef<HTMLDivElement>(null);
  const [order, setOrder] = useState<Order>();
  const [search, setSearch] = useState("");
  const [top, setTop] = useState(0);

  const shown = useMemo(() => {
    const wanted = search.trim().toLowerCase();
    const texts = columns.filter((column) => column.isText);
    const matches = (row: Row) => texts.some((column) => column.text(row).toLowerCase().includes(wanted));
    return sortRows(wanted ? rows.filter(matches) : rows, columns, order);
  }, [rows, columns, order, search]);

  const place = selected === undefined ? -1 : shown.indexOf(selected);
  // A new selection is scrolled into view; an old one that sorting has moved is not.
  const revealed = useRef<Row>();
  useEffect(() => {
    const element = frame.current;
    if (!element || place < 0 || revealed.current === selected) return;
    revealed.current = selected;
    const offset = place * ROW_HEIGHT;
    const room = element.clientHeight - 2 * ROW_HEIGHT;
    element.scrollTop = Math.max(Math.min(element.scrollTop, offset), offset - room);
  }, [selected, place]);

  const onKeyDown = (event: KeyboardEvent) => {
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: height,
      PageUp: -height,
      End: Infinity,
      Home: -Infinity,
    };
    const step = steps[event.key];
    const next = step && shown[Math.max(0, Math.min(shown.length - 1, place + step))];
    if (!next || !onSelect) return;
    event.preventDefault();
    onSelect(next);
  };
  const rearrange = (change: () => void) => {
    change();
    frame.current?.scrollTo({ top: 0 });
  };
  const sortBy = ({ label, highFirst = false }: Column<Row>) =>
    rearrange(() => setOrder({ label, descending: order?.label === label ? !order.descending : highFirst }));

  const first = Math.max(0, Math.min(Math.floor(top / ROW_HEIGHT), shown.length - height) - SPARE_ROWS);
  const drawn = shown.slice(first, first + height + 2 * SPARE_ROWS);
  const spacer = (count: number) =>
    count > 0 && <tr aria-hidden="true" style={{ height: count * ROW_HEIGHT }} />;
  // On a phone, a long name must leave room for the number beside it.
  const widths = columns.map(({ width, isText }) => (isText ? `min(${width}px, 42vw)` : `${width}px`));

  return (
    <div class="stack tight">
      {rows.length > height && (
        <div class="row">
          <input
            type="search"
            placeholder="Filter"
            aria-label={`Filter ${label}`}
            value={search}
            onInput={(event) => rearrange(() => setSearch(event.currentTarget.value))}
          />
          <small role="status">
            {search && `${whole(shown.length)} of `}
            {whole(rows.length)} rows
          </small>
        </div>
      )}
      <div
        ref={frame}
        class="table-frame"
        style={{ maxHeight: (height + 1.5) * ROW_HEIGHT }}
        onScroll={(event) => setTop(event.currentTarget.scrollTop)}
      >
        <table
          class="rows"
          role={onSelect && "grid"}
          tabIndex={onSelect && 0}
          aria-label={label}
          aria-rowcount={shown.length + 1}
          aria-activedescendant={
            place >= first && place < first + drawn.length ? `${id}-${place}` : undefined
          }
          style={{ minWidth: `calc(${widths.join(" + ")})` }}
          onKeyDown={onKeyDown}
        >
          <thead>
            <tr aria-rowindex={1}>
              {columns.map((column, index) => (
                <th
                  key={index}
                  class={column.isText ? undefined : "number"}
                  style={{ width: widths[index] }}
                  aria-sort={
                    order?.label === column.label
                      ? order.descending
                        ? "descending"
                        : "ascending"
                      : undefined
                  }
                >
                  <button type="button" title={column.about ?? column.label} onClick={() => sortBy(column)}>
                    {column.label}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {spacer(first)}
            {drawn.map((row, offset) => (
              <tr
                key={first + offset}
                id={`${id}-${first + offset}`}
                aria-rowindex={first + offset + 2}
                aria-selected={onSelect && row === selected}
                onClick={() => onSelect?.(row)}
              >
                {columns.map(({ isText, text }, index) => (
                  <td
                    key={index}
                    class={isText ? undefined : "number"}
                    title={isText ? text(row) : undefined}
                  >
                    {text(row)}
                  </td>
                ))}
              </tr>
            ))}
            {spacer(shown.length - first - drawn.length)}
          </tbody>
        </table>
        {shown.length === 0 && <p class="empty">No row matches.</p>}
      </div>
    </div>
  );
}
