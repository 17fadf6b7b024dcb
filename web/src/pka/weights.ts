// Plots of a model's weights.

import { barX, dot, ruleX, ruleY, text } from "@observablehq/plot";
import type { Api } from "../api/types";
import { fixed, percent } from "../format";
import type { Chart } from "../plots/Figure";
import { BLUE } from "../plots/palette";
import { byRow, rowIndex as y } from "../plots/rows";

type Weight = Api["MethodWeight"];

export const namesOf = (weights: { name: string }[]) => weights.map((weight) => weight.name);

export function coefficients(weights: Weight[]): Chart {
  const whisker = (sds: number, strokeWidth: number) =>
    ruleY(weights, {
      y,
      x1: (weight: Weight) => weight.coefficient - sds * weight.sd,
      x2: (weight: Weight) => weight.coefficient + sds * weight.sd,
      stroke: BLUE,
      strokeWidth,
    });
  const title = (weight: Weight) =>
    `${weight.name}\n${fixed(weight.coefficient, 3)} ± ${fixed(weight.sd, 3)}`;
  return {
    label: "Each method's coefficient and its uncertainty",
    options: (width) =>
      byRow(namesOf(weights), width, {
        x: { label: "Coefficient" },
        marks: [
          ruleX([0], { strokeOpacity: 0.5 }),
          whisker(2, 1.5),
          whisker(1, 5),
          dot(weights, {
            y,
            x: "coefficient",
            r: 5,
            fill: "var(--surface)",
            stroke: BLUE,
            strokeWidth: 2,
            title,
            tip: true,
          }),
        ],
      }),
  };
}

export function inclusion(weights: Weight[]): Chart {
  const end = (errors: number) => (weight: Weight) =>
    Math.max(
      0,
      Math.min(1, (weight.inclusion_probability ?? 0) + errors * (weight.inclusion_monte_carlo_error ?? 0)),
    );
  return {
    label: "Each method's inclusion probability",
    options: (width) => ({
      ...byRow(namesOf(weights), width, {
        x: { label: "Inclusion probability", domain: [0, 1], ticks: 4, tickFormat: "%" },
        marks: [
          barX(weights, { y, x1: 0, x2: end(0), fill: BLUE, rx: 2 }),
          ruleY(weights, { y, x1: end(-2), x2: end(2), strokeWidth: 1.5 }),
          text(weights, {
            y,
            x: end(2),
            text: (weight: Weight) => percent(weight.inclusion_probability),
            dx: 6,
            textAnchor: "start",
          }),
        ],
      }),
      marginRight: 46,
    }),
  };
}
