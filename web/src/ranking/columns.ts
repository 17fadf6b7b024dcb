import type { Api } from "../api/types";
import { percent } from "../format";
import { decimals, filled, numberColumn, textColumn, widthOf } from "../ui/columns";

export type Decoy = Api["Decoy"];

const higherIsBetter = { highFirst: true, show: decimals(3) };
const predictorsOwn = { ...higherIsBetter, about: "The predictor's own" };

const DOCKQ = numberColumn<Decoy>("DockQ", (decoy) => decoy.dockq, higherIsBetter);

/** How close a model is to the native. */
export const ACCURACIES = [
  DOCKQ,
  numberColumn<Decoy>("GDT_TS", (decoy) => decoy.gdt_ts, { ...higherIsBetter, width: 82 }),
  numberColumn<Decoy>("RMSD (Å)", (decoy) => decoy.rmsd, { about: "Over Cα atoms" }),
  numberColumn<Decoy>("lDDT", (decoy) => decoy.lddt, { ...higherIsBetter, about: "Over Cα atoms" }),
  numberColumn<Decoy>("TM-score", (decoy) => decoy.tm_score, higherIsBetter),
];

/** Scores may be totals in the hundreds or means near 1. */
const scoreDigits = (decoys: Decoy[]) => (decoys.some((decoy) => Math.abs(decoy.score) >= 100) ? 1 : 3);

export function decoyColumns(decoys: Decoy[]) {
  const isAnyPartial = decoys.some((decoy) => decoy.coverage < 1);
  return filled<Decoy>(decoys, [
    numberColumn("#", (decoy) => decoy.rank, {
      show: decimals(0),
      about: "Rank",
      width: 30 + 7 * String(decoys.length).length,
    }),
    textColumn("Model", (decoy) => decoy.name, Math.min(280, widthOf(decoys.map((decoy) => decoy.name)))),
    numberColumn("Score", (decoy) => decoy.score, {
      show: decimals(scoreDigits(decoys)),
      about: "Lower is better",
      width: 76,
    }),
    numberColumn("Pool", (decoy) => decoy.pool_quality, {
      ...higherIsBetter,
      about: "Expected similarity to the truth",
    }),
    numberColumn("Interface", (decoy) => decoy.interface_quality, {
      ...higherIsBetter,
      about: "Predicted DockQ",
    }),
    DOCKQ,
    numberColumn("ipTM", (decoy) => decoy.confidence?.iptm, predictorsOwn),
    numberColumn("ipSAE", (decoy) => decoy.confidence?.ipsae, {
      ...higherIsBetter,
      about: "From the predictor's PAE",
    }),
    numberColumn("Quality", (decoy) => decoy.quality, { ...higherIsBetter, about: "Predicted Cα lDDT" }),
    numberColumn("pLDDT", (decoy) => decoy.confidence?.plddt, predictorsOwn),
    numberColumn("P(best)", (decoy) => decoy.probability, {
      highFirst: true,
      show: percent,
      about: "Probability that it is the best of these",
    }),
    ...ACCURACIES.filter((column) => column !== DOCKQ),
    numberColumn("Coverage", (decoy) => (isAnyPartial ? decoy.coverage : null), {
      highFirst: true,
      show: percent,
      about: "Its share of the target's residues",
    }),
  ]);
}
