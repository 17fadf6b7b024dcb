// How a structure's sites hold their protons as the pH changes.

import { areaY, line, ruleX, ruleY } from "@observablehq/plot";
import type { Api } from "../api/types";
import type { Chart } from "../plots/Figure";
import { BLUE } from "../plots/palette";
import { residueKey } from "../viewer/paint";
import { colourOf, residueKeys } from "./sites";

export type Site = Api["ProtonatedSite"];

const BASES = ["ARG", "HIS", "LYS", "NTR"];
const PHS = Array.from({ length: 141 }, (_, tenths) => tenths / 10);
const AXIS = { label: "pH", labelAnchor: "center", labelArrow: "none", domain: [0, 14] } as const;

/** Henderson and Hasselbalch's, as the server has it. */
export const protonated = (pka: number, ph: number) => 1 / (1 + 10 ** (ph - pka));

/** The expected charge. Groups that are not sites, or do not titrate, keep the one in the file. */
export function netCharge({ sites, net_charge: inFile }: Api["Protonation"], ph: number): number {
  const change = ({ pka, residue, charge }: Site) =>
    pka == null ? 0 : protonated(pka, ph) - Number(!BASES.includes(residue ?? "")) - charge;
  return sites.reduce((sum, site) => sum + change(site), inFile);
}

/** From a name such as 4lzt:A:35 or 4lzt:A:1:NTR. */
export function keyOf({ site }: Site): string {
  const [, chain, number] = /([^:]*):(-?\d+[A-Za-z]?)(:[A-Z]+)?$/.exec(site) ?? [];
  return residueKey(chain, number);
}

/** Every site's curve, and over them the chosen one's with its interval. */
export function curves(sites: Site[], chosen: Site | undefined, ph: number): Chart {
  const curve = (pka: number) => PHS.map((at) => [at, protonated(pka, at)]);
  // A thousand curves would be a blot, and slow the slider.
  const faint = sites.length > 300 ? [] : sites;
  const { pka, lower, upper } = chosen ?? {};
  return {
    label: "Titration curves",
    keys: residueKeys(sites),
    options: () => ({
      height: 240,
      x: AXIS,
      y: { label: "Protonated", labelArrow: "none", domain: [0, 1], tickFormat: "%", ticks: 4, grid: true },
      marks: [
        ...faint
          .map(
            (site) =>
              site.pka != null &&
              line(curve(site.pka), {
                stroke: colourOf(site),
                strokeOpacity: chosen ? 0.2 : 0.6,
                strokeWidth: 1,
              }),
          )
          .filter((mark) => mark !== false),
        chosen && lower != null && upper != null
          ? areaY(PHS, {
              x: PHS,
              y1: (at: number) => protonated(lower, at),
              y2: (at: number) => protonated(upper, at),
              fill: colourOf(chosen),
              fillOpacity: 0.2,
            })
          : null,
        chosen && pka != null ? line(curve(pka), { stroke: colourOf(chosen), strokeWidth: 3 }) : null,
        ruleX([ph], { strokeDasharray: "4 4" }),
      ],
    }),
  };
}

export function chargeCurve(structure: Api["Protonation"], ph: number): Chart {
  return {
    label: "Net charge against pH",
    options: () => ({
      height: 240,
      x: AXIS,
      y: { label: "Net charge", labelArrow: "none", grid: true, nice: true },
      marks: [
        ruleY([0], { strokeOpacity: 0.4 }),
        line(
          PHS.map((at) => [at, netCharge(structure, at)]),
          { stroke: BLUE, strokeWidth: 2 },
        ),
        ruleX([ph], { strokeDasharray: "4 4" }),
      ],
    }),
  };
}

/** Undefined if the charge keeps one sign from pH 0 to 14. */
export function isoelectricPoint(structure: Api["Protonation"]): number | undefined {
  let [low, high] = [0, 14];
  if (netCharge(structure, low) <= 0 || netCharge(structure, high) >= 0) return undefined;
  while (high - low > 1e-3) {
    const middle = (low + high) / 2;
    [low, high] = netCharge(structure, middle) > 0 ? [middle, high] : [low, middle];
  }
  return low;
}
