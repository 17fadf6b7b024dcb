import { axisY, type PlotOptions } from "@observablehq/plot";

const ROW_HEIGHT = 26;
const FONT_SIZE = 12;

/** Lays a plot out with one row for each name. Marks give a row by its index, as names may repeat. */
export function byRow(names: string[], width: number, { marks = [], x }: PlotOptions): PlotOptions {
  const longest = names.reduce((most, name) => Math.max(most, name.length), 0);
  const marginLeft = Math.min(0.55 * width, 20 + 7.5 * longest);
  const axis = axisY({
    tickSize: 0,
    tickFormat: (index: number) => names[index],
    lineWidth: (marginLeft - 12) / FONT_SIZE,
    textOverflow: "ellipsis-middle",
    label: null,
  });
  return {
    height: 50 + ROW_HEIGHT * names.length,
    marginLeft,
    marginTop: 10,
    x: { grid: true, nice: true, labelAnchor: "center", labelArrow: "none", ...x },
    y: { type: "band", domain: [...names.keys()], padding: 0.35 },
    marks: [axis, ...marks],
  };
}

/** The `y` of a mark whose data are in the rows' order. */
export const rowIndex = (_: unknown, index: number) => index;
