import { dot, pointerX, ruleX, tip } from "@observablehq/plot";
import { useMemo } from "preact/hooks";
import type { Api } from "../api/types";
import { count, fixed, percent, whole } from "../format";
import { Figure, type Chart } from "../plots/Figure";
import { rowIndex } from "../plots/rows";
import { filled, numberColumn, textColumn, type Column } from "../ui/columns";
import { Card, Facts } from "../ui/layout";
import { LeftOut, Notes } from "../ui/messages";
import { Table } from "../ui/Table";
import { agreement, colourOf, describe, ifThinned, residueKeys, siteColumns, thinned } from "./sites";

type Prediction = Api["Prediction"];
type Titrating = Prediction & { pka: number; lower: number; upper: number };

const COLUMNS: Column<Prediction>[] = [
  ...siteColumns<Prediction>(),
  numberColumn("pKa", (site) => site.pka),
  numberColumn("SD", (site) => site.sd),
  numberColumn("Lower", (site) => site.lower),
  numberColumn("Upper", (site) => site.upper),
  numberColumn("Measured", (site) => site.experimental),
  numberColumn("Protonated", (site) => site.protonated, { show: percent }),
  textColumn("Why none", (site) => site.reason, 200),
  textColumn("Missing methods", (site) => site.missing.join(", "), 170),
];

function intervals(predictions: Titrating[]): Chart {
  const sites = thinned(predictions.toSorted((a, b) => a.pka - b.pka));
  const place = { x: rowIndex, y: "pka" };
  return {
    label: "Each site's pKa and its interval",
    keys: residueKeys(sites),
    options: (width) => ({
      height: Math.min(width, 400),
      marginLeft: 36,
      insetLeft: 10,
      x: {
        label: `Sites, from the lowest pKa to the highest${ifThinned(predictions)}`,
        labelAnchor: "center",
        labelArrow: "none",
        ticks: [],
      },
      y: { label: "Predicted pKa", labelArrow: "none", grid: true, nice: true },
      color: { type: "identity" },
      marks: [
        ruleX(sites, {
          x: rowIndex,
          y1: "lower",
          y2: "upper",
          stroke: colourOf,
          strokeOpacity: 0.5,
          strokeWidth: 1.5,
        }),
        dot(sites, { ...place, fill: colourOf, r: sites.length > 200 ? 1.5 : 2.5 }),
        tip(sites, pointerX({ ...place, title: describe })),
      ],
    }),
  };
}

export function PredictionsResult({ result }: { result: Api["Predictions"] }) {
  const { predictions: all, level, notes } = result;
  const predictions = useMemo(() => all.filter((site): site is Titrating => site.pka != null), [all]);
  const measured = useMemo(
    () =>
      predictions.flatMap(({ experimental, ...site }) =>
        experimental == null ? [] : { ...site, experimental },
      ),
    [predictions],
  );
  const columns = useMemo(() => filled(all, COLUMNS), [all]);
  const spread = useMemo(() => intervals(predictions), [predictions]);
  const scatter = useMemo(() => measured.length > 0 && agreement(measured), [measured]);
  const mean = <T,>(sites: T[], of: (site: T) => number) =>
    sites.reduce((sum, site) => sum + of(site), 0) / sites.length;
  const inside = mean(measured, (site) =>
    Number(site.lower <= site.experimental && site.experimental <= site.upper),
  );
  return (
    <>
      <Facts
        facts={[
          [
            "Sites",
            whole(predictions.length),
            `${whole(predictions.filter((site) => site.missing.length > 0).length)} lack some method`,
          ],
          [
            `${percent(level)} interval`,
            `± ${fixed(mean(predictions, (site) => site.upper - site.pka))}`,
            "pKa units, on average",
          ],
          scatter && [
            "RMSE",
            fixed(Math.sqrt(mean(measured, (site) => (site.pka - site.experimental) ** 2))),
            `on ${count(measured.length, "measured site")}`,
          ],
          scatter && ["Inside the interval", percent(inside), "of the measurements"],
        ]}
      />
      <Notes notes={notes} />
      {/* Results that were stored by the first release lack it. */}
      {"rejected" in result && <LeftOut rejected={result.rejected} noun="structure" />}
      <Card title="Predictions">
        <Table label="predictions" rows={all} columns={columns} />
      </Card>
      <div class="columns even">
        <Card
          title="Intervals"
          about={`A measurement should fall on its line ${percent(level)} of the time.`}
        >
          <Figure chart={spread} />
        </Card>
        {scatter && (
          <Card
            title="Predicted against measured"
            about="Sites that the model was fitted on flatter it; cross-validate for a fair test."
          >
            <Figure chart={scatter} />
          </Card>
        )}
      </div>
    </>
  );
}
