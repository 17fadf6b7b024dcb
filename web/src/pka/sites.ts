// What tables and plots of sites share.

import { dot, line, pointer, ruleX, tip } from "@observablehq/plot";
import { fixed } from "../format";
import type { Chart } from "../plots/Figure";
import { GREY, SERIES } from "../plots/palette";
import { textColumn } from "../ui/columns";

interface Named {
  site: string;
  residue?: string | null;
}

export interface Predicted extends Named {
  pka: number;
  experimental?: number | null;
  lower?: number;
  upper?: number;
}

export const siteColumns = <Row extends Named>() => [
  textColumn<Row>("Site", (row) => row.site, 150),
  textColumn<Row>("Residue", (row) => row.residue, 84),
];

/** A residue type has the same colour on every plot. */
const TYPES = ["ASP", "GLU", "HIS", "LYS", "TYR", "CYS"];

export const colourOf = ({ residue }: Named) => SERIES[TYPES.indexOf(residue ?? "")] ?? GREY;

export function residueKeys(sites: Named[]): NonNullable<Chart["keys"]> {
  const present = new Set(sites.map(colourOf));
  return [...TYPES, "Other"].flatMap((residue) => {
    const colour = colourOf({ site: "", residue });
    return present.has(colour) && (colour !== GREY || present.size > 1) ? [[residue, colour]] : [];
  });
}

export function describe({ site, residue, pka, lower, upper, experimental }: Predicted): string {
  const interval = lower === undefined ? "" : ` (${fixed(lower)} to ${fixed(upper)})`;
  const measured = experimental == null ? "" : `\nMeasured ${fixed(experimental)}`;
  return `${site} ${residue ?? ""}\nPredicted ${fixed(pka)}${interval}${measured}`;
}

/** More marks than this show no more, and stall the page. */
const MOST_MARKS = 1500;

/** Evenly spaced ones, if there are too many to draw. */
export function thinned<T>(sites: T[]): T[] {
  const step = Math.ceil(sites.length / MOST_MARKS);
  return sites.filter((_, index) => index % step === 0);
}

export const ifThinned = (sites: unknown[]) =>
  sites.length > MOST_MARKS ? ` (1 site in ${Math.ceil(sites.length / MOST_MARKS)} is drawn)` : "";

/** Predicted against measured, on equal axes. Every site must have a measurement. */
export function agreement(all: Predicted[]): Chart {
  const sites = thinned(all);
  const values = sites.flatMap(({ pka, lower, upper, experimental }) => [
    lower ?? pka,
    upper ?? pka,
    experimental ?? pka,
  ]);
  const domain = [
    Math.floor(values.reduce((a, b) => Math.min(a, b))),
    Math.ceil(values.reduce((a, b) => Math.max(a, b))),
  ];
  const place = { x: "experimental", y: "pka" };
  return {
    label: "Predicted against measured pKa",
    keys: residueKeys(sites),
    options: (width) => ({
      height: Math.min(width, 400),
      marginLeft: 36,
      grid: true,
      x: { label: `Measured pKa${ifThinned(all)}`, labelAnchor: "center", labelArrow: "none", domain },
      y: { label: "Predicted pKa", labelArrow: "none", domain },
      color: { type: "identity" },
      marks: [
        line(
          domain.map((end) => [end, end]),
          { strokeDasharray: "4 4", strokeWidth: 1, strokeOpacity: 0.6 },
        ),
        ruleX(
          sites.filter((site) => site.lower !== undefined),
          { x: place.x, y1: "lower", y2: "upper", stroke: colourOf, strokeOpacity: 0.35 },
        ),
        dot(sites, { ...place, fill: colourOf, fillOpacity: 0.85, r: sites.length > 500 ? 2 : 3.5 }),
        tip(sites, pointer({ ...place, title: describe })),
      ],
    }),
  };
}
