import { dot, pointer, tip } from "@observablehq/plot";
import { useMemo, useState } from "preact/hooks";
import { fixed } from "../format";
import { Figure, type Chart } from "../plots/Figure";
import { BLUE } from "../plots/palette";
import { filled, type Column } from "../ui/columns";
import { Card } from "../ui/layout";
import { Switch } from "../ui/Switch";
import { ACCURACIES, type Decoy } from "./columns";

/** A few clashing models can score so badly that the rest would share one line of pixels. */
function ceiling(decoys: Decoy[]): number {
  const scores = decoys.map((decoy) => decoy.score).sort((a, b) => a - b);
  const at = (share: number) => scores[Math.floor(share * (scores.length - 1))] ?? 0;
  const spread = at(0.75) - at(0);
  return spread > 0 ? at(0.75) + 3 * spread : Infinity;
}

function funnel(decoys: Decoy[], accuracy: Column<Decoy>, limit: number): Chart {
  const place = { x: accuracy.value, y: (decoy: Decoy) => Math.min(decoy.score, limit) };
  const title = (decoy: Decoy) =>
    `#${decoy.rank} ${decoy.name}\nScore ${fixed(decoy.score)}, ${accuracy.label} ${accuracy.text(decoy)}`;
  const beyond = decoys.filter((decoy) => decoy.score > limit);
  const r = decoys.length > 500 ? 2 : 4;
  return {
    label: `Score against ${accuracy.label}`,
    options: () => ({
      height: 240,
      inset: 10,
      marginLeft: 56,
      grid: true,
      x: { label: accuracy.label, labelAnchor: "center", labelArrow: "none" },
      y: {
        label: `Score (lower is better${beyond.length > 0 ? "; triangles are off the scale" : ""})`,
        labelArrow: "none",
      },
      marks: [
        dot(
          decoys.filter((decoy) => decoy.score <= limit),
          { ...place, r, fill: BLUE, fillOpacity: 0.65 },
        ),
        dot(beyond, { ...place, r, stroke: BLUE, symbol: "triangle" }),
        tip(decoys, pointer({ ...place, title })),
      ],
    }),
  };
}

export function Funnel({
  decoys,
  selected,
  onSelect,
}: {
  decoys: Decoy[];
  selected: Decoy;
  onSelect: (decoy: Decoy) => void;
}) {
  const accuracies = useMemo(() => filled(decoys, ACCURACIES), [decoys]);
  const [accuracy, setAccuracy] = useState(accuracies[0]);
  const limit = useMemo(() => ceiling(decoys), [decoys]);
  const chart = useMemo(() => accuracy && funnel(decoys, accuracy, limit), [decoys, accuracy, limit]);
  const x = accuracy?.value(selected);
  const names = accuracies.map(({ label }) => label);
  const choose = (name: string) => setAccuracy(accuracies[names.indexOf(name)]);
  const tools = (
    <Switch label="Measure of accuracy" names={names} chosen={accuracy?.label} onChange={choose} />
  );
  return (
    <Card title="Score against accuracy" tools={tools}>
      {chart && (
        <Figure
          chart={chart}
          ringed={typeof x === "number" ? [x, Math.min(selected.score, limit)] : undefined}
          onPick={onSelect}
        />
      )}
    </Card>
  );
}
