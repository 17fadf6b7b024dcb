// Plots of a cross-validation.

import { boxX, dot, line } from "@observablehq/plot";
import type { Api } from "../api/types";
import { fixed, whole } from "../format";
import type { Chart } from "../plots/Figure";
import { BLUE, GREY, ORANGE } from "../plots/palette";
import { byRow } from "../plots/rows";

type Outcome = Api["ContestantOutcome"];

const colourOf = ({ kind }: Outcome) => (kind === "estimator" ? BLUE : kind === "method" ? ORANGE : GREY);

export function boxes(results: Outcome[]): Chart {
  const sorted = results.toSorted((a, b) => a.rmse - b.rmse);
  // A poor baseline would otherwise squeeze the close contest among the best.
  const errors = results.flatMap((outcome) => outcome.per_split).filter((rmse) => rmse !== null);
  const isWide = errors.every((rmse) => rmse > 0) && (sorted.at(-1)?.rmse ?? 0) > 3 * (sorted[0]?.rmse ?? 0);
  const x = isWide
    ? ({
        type: "log",
        nice: false,
        tickFormat: (rmse: number) => (/^[1235]/.test(rmse.toExponential()) ? rmse : ""),
      } as const)
    : {};
  const box = (outcome: Outcome, row: number) =>
    boxX(
      outcome.per_split.filter((rmse) => rmse !== null),
      { y: () => row, fill: colourOf(outcome), r: 1.5 },
    );
  return {
    label: "Box plots of each contestant's RMSE over the splits",
    keys: [
      ["Marginal's estimators", BLUE],
      ["Single methods", ORANGE],
      ["Other combinations and baselines", GREY],
    ],
    options: (width) =>
      byRow(
        sorted.map(({ name }) => name),
        width,
        {
          x: { ...x, label: `Held-out RMSE (pKa units${isWide ? ", logarithmic" : ""})` },
          marks: sorted.map(box),
        },
      ),
  };
}

export function frontier(budgets: Api["Budget"][]): Chart {
  const costs = budgets.map(({ cost }) => cost);
  const [least, most] = [Math.min(...costs), Math.max(...costs)];
  const isWide = least > 0 && most > 30 * least;
  const place = { x: "cost", y: "rmse" };
  const title = ({ methods, cost, rmse }: Api["Budget"]) =>
    `${methods.join(", ")}\nCost ${whole(cost)}, RMSE ${fixed(rmse, 3)}`;
  return {
    label: "Accuracy against cost",
    options: () => ({
      inset: 10,
      x: {
        label: isWide ? "Cost (logarithmic)" : "Cost",
        labelAnchor: "center",
        labelArrow: "none",
        type: isWide ? "log" : "linear",
        ticks: 5,
      },
      y: { label: "RMSE (pKa units)", labelArrow: "none", grid: true, nice: true },
      marks: [
        line(budgets, { ...place, curve: "step-after", stroke: BLUE }),
        dot(budgets, { ...place, r: 4, fill: BLUE, title, tip: true }),
      ],
    }),
  };
}
