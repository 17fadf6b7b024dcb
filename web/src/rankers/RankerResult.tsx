import { dot, line } from "@observablehq/plot";
import { useMemo } from "preact/hooks";
import type { Api } from "../api/types";
import { count, sentence, significant, whole } from "../format";
import { Figure, type Chart } from "../plots/Figure";
import { BLUE } from "../plots/palette";
import { rankWith } from "../ranking/RankPage";
import { Card, Facts } from "../ui/layout";
import { LeftOut } from "../ui/messages";
import { UseStored } from "../ui/UseStored";
import { RANKERS, useRankers } from "./stored";
import { Weights } from "./Weights";

function lossCurve(losses: number[]): Chart {
  const points = losses.map((loss, index) => [index + 1, loss]);
  return {
    label: "Loss after each evaluation",
    options: () => ({
      inset: 6,
      x: {
        label: "Evaluation",
        labelAnchor: "center",
        labelArrow: "none",
        tickFormat: (at: number) => (Number.isInteger(at) ? at : ""),
      },
      y: { label: "Mean loss per target", labelArrow: "none", grid: true, nice: true },
      marks: [
        line(points, { stroke: BLUE, strokeWidth: 2 }),
        dot(points, {
          fill: BLUE,
          r: 2.5,
          tip: true,
          title: ([at, loss]: number[]) => `Evaluation ${at ?? ""}: ${significant(loss)}`,
        }),
      ],
    }),
  };
}

export function RankerResult({ name, ranker }: { name: string; ranker: Api["RankerFile"] }) {
  const { training, scoring } = ranker;
  const { names } = useRankers();
  const losses = training?.loss_curve;
  const chart = useMemo(() => losses?.length && lossCurve(losses), [losses]);
  const use = (
    <UseStored
      label="Rank with this ranker"
      collection={RANKERS}
      {...{ name, names }}
      shown={ranker}
      onUse={rankWith}
    />
  );
  return (
    <>
      {training && (
        <Facts
          facts={[
            ["Trained on", count(training.targets.length, "target"), `${whole(training.decoys)} models`],
            ["Started from", training.from],
            losses?.[0] !== undefined && [
              "Loss",
              `${significant(losses[0])} → ${significant(losses.at(-1))}`,
              sentence(training.loss),
            ],
          ]}
        />
      )}
      <div class="columns">
        {chart ? (
          <Card
            title="Loss curve"
            about="On the training targets. Evaluate the ranker on others before you trust it."
          >
            <Figure chart={chart} />
          </Card>
        ) : null}
        <Card title="Weights" tools={use}>
          <Weights
            names={names.filter((one) => one === training?.from && one !== name)}
            own={[name, scoring]}
          />
        </Card>
      </div>
      <LeftOut rejected={training?.skipped ?? []} noun="input" />
    </>
  );
}
