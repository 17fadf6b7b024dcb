import type { Api } from "../api/types";
import { percent } from "../format";
import { decimals, filled, numberColumn, textColumn } from "../ui/columns";

export type Decoy = Api["Decoy"];

const higherIsBetter = { highFirst: true, show: decimals(3) };

/** How close a model is to the native. */
export const ACCURACIES = [
  numberColumn<Decoy>("GDT_TS", (decoy) => decoy.gdt_ts, { ...higherIsBetter, width: 82 }),
  numberColumn<Decoy>("RMSD (Å)", (decoy) => decoy.rmsd, { about: "Over Cα atoms" }),
  numberColumn<Decoy>("lDDT", (decoy) => decoy.lddt, { ...higherIsBetter, about: "Over Cα atoms" }),
  numberColumn<Decoy>("TM-score", (decoy) => decoy.tm_score, higherIsBetter),
];

/** Scores may be totals in the hundreds or means near 1. */
const scoreDigits = (decoys: Decoy[]) => (decoys.some((decoy) => Math.abs(decoy.score) >= 100) ? 1 : 3);

export function decoyColumns(decoys: Decoy[]) {
  const longest = decoys.reduce((most, decoy) => Math.max(most, decoy.name.length), 12);
  const isAnyPartial = decoys.some((decoy) => decoy.coverage < 1);
  return filled<Decoy>(decoys, [
    numberColumn("#", (decoy) => decoy.rank, {
      show: decimals(0),
      about: "Rank",
      width: 30 + 7 * String(decoys.length).length,
    }),
    textColumn("Model", (decoy) => decoy.name, Math.min(280, 28 + 8.5 * longest)),
    numberColumn("Score", (decoy) => decoy.score, {
      show: decimals(scoreDigits(decoys)),
      about: "Lower is better",
      width: 76,
    }),
    numberColumn("Pool", (decoy) => decoy.pool_quality, {
      ...higherIsBetter,
      about: "Expected similarity to the truth",
    }),
    numberColumn("Quality", (decoy) => decoy.quality, { ...higherIsBetter, about: "Predicted Cα lDDT" }),
    numberColumn("P(best)", (decoy) => decoy.probability, {
      highFirst: true,
      show: percent,
      about: "Probability that it is the best of these",
    }),
    ...ACCURACIES,
    numberColumn("Coverage", (decoy) => (isAnyPartial ? decoy.coverage : null), {
      highFirst: true,
      show: percent,
      about: "Its share of the target's residues",
    }),
  ]);
}
