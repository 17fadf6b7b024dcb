// How residues are coloured, in the 3D view and along the sequence alike.

import type { Api } from "../api/types";
import { fixed } from "../format";
import type { Key } from "../plots/palette";
import { residueKey, type Paint } from "../viewer/paint";

export type Residue = Api["ResidueScore"];

/** Best to worst, as AlphaFold DB colours lDDT: users know them, and they survive colour blindness. */
const COLOURS = ["#1f63e0", "#65cbf3", "#ffdb13", "#ff7d45"] as const;

export interface Shading {
  /** On its button. */
  name: string;
  label: string;
  value: (residue: Residue) => number;
  colour: (residue: Residue) => string;
  describe: (residue: Residue) => string;
  keys: Key[];
  domain?: [number, number];
}

export const keyOf = (residue: Residue) => residueKey(residue.chain, residue.number, residue.insertion_code);
export const nameOf = (residue: Residue) => `${residue.name} ${keyOf(residue).replace(/^:/, "")}`;

function shading(
  name: string,
  label: string,
  value: Shading["value"],
  bands: [label: string, holds: (value: number) => boolean][],
): Shading {
  return {
    name,
    label,
    value,
    colour: (residue) => COLOURS[bands.findIndex(([, holds]) => holds(value(residue)))] ?? COLOURS[3],
    describe: (residue) => `${nameOf(residue)}\n${label}: ${fixed(value(residue))}`,
    keys: bands.map(([text], index) => [text, COLOURS[index] ?? ""]),
  };
}

const likeLddt = (name: string, label: string, value: Shading["value"]): Shading => ({
  ...shading(name, label, value, [
    ["Very high, ≥ 0.9", (quality) => quality >= 0.9],
    ["High, ≥ 0.7", (quality) => quality >= 0.7],
    ["Low, ≥ 0.5", (quality) => quality >= 0.5],
    ["Very low", () => true],
  ]),
  domain: [0, 1],
});

export const BY_QUALITY = likeLddt("Quality", "Quality (predicted lDDT)", (residue) => residue.quality ?? 0);
const BY_PLDDT = likeLddt("pLDDT", "The predictor's pLDDT", (residue) => residue.plddt ?? 0);

const BY_BINDING = shading(
  "Interface",
  "Share of the binding free energy (kT)",
  (residue) => residue.binding ?? 0,
  [
    ["Below −2 kT", (energy) => energy < -2],
    ["−2 to 0", (energy) => energy < 0],
    ["0 to 2", (energy) => energy < 2],
    ["Above 2", () => true],
  ],
);
/** In kT. A residue with a smaller share is not counted as part of the interface. */
const LEAST_SHARE = 0.25;
/** Pale, so that the interface stands out. */
const CHAIN_COLOURS = ["#b4bcc8", "#b9d8b4", "#d9c2e0", "#e0d0b0"];

const BY_FREE_ENERGY = shading("Energy", "Free energy (kT)", (residue) => residue.free_energy, [
  ["Below −1 kT", (energy) => energy < -1],
  ["−1 to 1", (energy) => energy < 1],
  ["1 to 3", (energy) => energy < 3],
  ["Above 3", () => true],
]);

/** Those that the model has values for, the most telling first. */
export function shadingsFor(residues: Residue[]): [Shading, ...Shading[]] {
  const has = (value: (residue: Residue) => unknown) => residues.some((residue) => value(residue) != null);
  return [
    has(({ quality }) => quality) ? BY_QUALITY : BY_FREE_ENERGY,
    ...(has(({ plddt }) => plddt) ? [BY_PLDDT] : []),
    ...(has(({ binding }) => binding) ? [BY_BINDING] : []),
  ];
}

export function paintOf(residues: Residue[], by: Shading): Paint {
  const coloured = (some: Residue[], colour: Shading["colour"]) =>
    new Map(some.map((one) => [keyOf(one), colour(one)]));
  const byKey = new Map(residues.map((residue) => [keyOf(residue), residue]));
  const describe = (key: string) => {
    const residue = byKey.get(key);
    return residue && by.describe(residue);
  };
  if (by !== BY_BINDING) return { label: by.label, describe, cartoon: coloured(residues, by.colour) };
  const chains = [...new Set(residues.map(({ chain }) => chain))];
  const sticks = coloured(
    residues.filter((residue) => Math.abs(by.value(residue)) >= LEAST_SHARE),
    by.colour,
  );
  const pale = coloured(
    residues,
    ({ chain }) => CHAIN_COLOURS[chains.indexOf(chain) % CHAIN_COLOURS.length] ?? "",
  );
  return { label: by.label, describe, sticks, cartoon: new Map([...pale, ...sticks]) };
}
