import { line, pointerX, rect, ruleX, ruleY, text, tip } from "@observablehq/plot";
import { fixed } from "../format";
import type { Chart } from "../plots/Figure";
import type { Key } from "../plots/palette";
import { BY_QUALITY, type Residue, type Shading } from "./shading";

/** A clash can cost hundreds of kT, and would flatten every other bar. */
const HIGHEST_BAR = 15;

/** What is drawn over the quality, where the model has it. */
const LINES = [
  ["True lDDT", "currentColor", ({ lddt }: Residue) => lddt],
  ["pLDDT", "var(--pink)", ({ plddt }: Residue) => plddt],
] as const;

/** A value along the sequence, and beside quality the true lDDT and the predictor's own. */
export function profile(residues: Residue[], shading: Shading): Chart {
  const { label, value, colour, describe, keys, domain } = shading;
  const lines = LINES.filter(([, , of]) => shading === BY_QUALITY && residues.some((one) => of(one) != null));
  const starts = residues.filter(({ chain }, index) => residues[index - 1]?.chain !== chain);
  const chains = starts.length > 1 ? starts : [];
  const y = (residue: Residue) => Math.min(value(residue), HIGHEST_BAR);
  const isCut = residues.some((residue) => value(residue) > HIGHEST_BAR);
  const title = (residue: Residue) =>
    [describe(residue), ...lines.map(([name, , of]) => `${name}: ${fixed(of(residue))}`)].join("\n");
  // A missing value breaks the line where the model lacks residues.
  const points = (of: (typeof LINES)[number][2]) =>
    residues.flatMap((residue, index) => [
      ...(residues[index - 1]?.position === residue.position - 1 ? [] : [[residue.position, NaN]]),
      [residue.position, of(residue) ?? NaN],
    ]);
  const start = ({ position }: Residue) => position - 0.5;
  return {
    label: `${label} along the sequence`,
    keys: [...keys, ...lines.map(([name, stroke]): Key => [name, stroke, "line"])],
    options: () => ({
      height: 170,
      marginLeft: 34,
      marginRight: 12,
      x: {
        label: "Position in the target's sequence",
        labelAnchor: "center",
        labelArrow: "none",
        tickFormat: "d",
      },
      y: {
        label: isCut ? `${label}, cut at ${HIGHEST_BAR}` : label,
        labelArrow: "none",
        domain,
        grid: true,
        ticks: 4,
      },
      color: { type: "identity" },
      marks: [
        rect(residues, {
          x1: (residue: Residue) => residue.position - 0.5,
          x2: (residue: Residue) => residue.position + 0.5,
          y1: 0,
          y2: y,
          fill: colour,
          shapeRendering: "crispEdges",
        }),
        ruleY([0], { strokeOpacity: 0.4 }),
        ...lines.map(([, stroke, of]) => line(points(of), { stroke, strokeWidth: 1.5 })),
        ruleX(chains.slice(1), { x: start, strokeDasharray: "3 3" }),
        text(chains, {
          x: start,
          text: "chain",
          frameAnchor: "bottom",
          textAnchor: "start",
          dx: 3,
          dy: -3,
          stroke: "var(--surface)",
          fill: "currentColor",
        }),
        tip(residues, pointerX({ x: "position", y, title })),
      ],
    }),
  };
}
