// How residues are coloured, in the 3D view and along the sequence alike.

import type { Api } from "../api/types";
import { fixed } from "../format";
import type { Key } from "../plots/palette";

export type Residue = Api["ResidueScore"];

/** Best to worst, as AlphaFold DB colours lDDT: users know them, and they survive colour blindness. */
const COLOURS = ["#1f63e0", "#65cbf3", "#ffdb13", "#ff7d45"] as const;

export interface Shading {
  label: string;
  value: (residue: Residue) => number;
  colour: (residue: Residue) => string;
  describe: (residue: Residue) => string;
  keys: Key[];
  domain?: [number, number];
}

export const residueKey = (chain = "", number = 0, insertion?: string | null) =>
  `${chain.trim()}:${number}${insertion?.trim() ?? ""}`;
export const keyOf = (residue: Residue) => residueKey(residue.chain, residue.number, residue.insertion_code);

function shading(
  label: string,
  value: Shading["value"],
  bands: [label: string, holds: (value: number) => boolean][],
): Shading {
  return {
    label,
    value,
    colour: (residue) => COLOURS[bands.findIndex(([, holds]) => holds(value(residue)))] ?? COLOURS[3],
    describe: (residue) =>
      `${residue.name} ${keyOf(residue).replace(/^:/, "")}\n${label}: ${fixed(value(residue))}`,
    keys: bands.map(([text], index) => [text, COLOURS[index] ?? ""]),
  };
}

const BY_QUALITY: Shading = {
  ...shading("Quality (predicted lDDT)", (residue) => residue.quality ?? 0, [
    ["Very high, ≥ 0.9", (quality) => quality >= 0.9],
    ["High, ≥ 0.7", (quality) => quality >= 0.7],
    ["Low, ≥ 0.5", (quality) => quality >= 0.5],
    ["Very low", () => true],
  ]),
  domain: [0, 1],
};

const BY_FREE_ENERGY = shading("Free energy (kT)", (residue) => residue.free_energy, [
  ["Below −1 kT", (energy) => energy < -1],
  ["−1 to 1", (energy) => energy < 1],
  ["1 to 3", (energy) => energy < 3],
  ["Above 3", () => true],
]);

export const shadingFor = (residues: Residue[]) =>
  residues.some((residue) => residue.quality != null) ? BY_QUALITY : BY_FREE_ENERGY;
