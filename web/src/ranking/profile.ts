import { line, pointerX, rect, ruleY, tip } from "@observablehq/plot";
import { fixed } from "../format";
import type { Chart } from "../plots/Figure";
import { shadingFor, type Residue } from "./shading";

/** A clash can cost hundreds of kT, and would flatten every other bar. */
const HIGHEST_BAR = 15;

/** Quality or free energy along the sequence, with the true lDDT where it is comparable. */
export function profile(residues: Residue[]): Chart {
  const { label, value, colour, describe, keys, domain } = shadingFor(residues);
  const hasTruth = domain !== undefined && residues.some((residue) => residue.lddt != null);
  const y = (residue: Residue) => Math.min(value(residue), HIGHEST_BAR);
  const isCut = residues.some((residue) => value(residue) > HIGHEST_BAR);
  const title = (residue: Residue) =>
    describe(residue) + (residue.lddt == null ? "" : `\nTrue lDDT: ${fixed(residue.lddt)}`);
  // A missing value breaks the line where the model lacks residues.
  const truth = residues.flatMap(({ position, lddt }, index) => [
    ...(residues[index - 1]?.position === position - 1 ? [] : [[position, NaN]]),
    [position, lddt ?? NaN],
  ]);
  return {
    label: `${label} along the sequence`,
    keys: hasTruth ? [...keys, ["True lDDT", "currentColor", "line"]] : keys,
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
        hasTruth ? line(truth, { strokeWidth: 1.25 }) : null,
        tip(residues, pointerX({ x: "position", y, title })),
      ],
    }),
  };
}
