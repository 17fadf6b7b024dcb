import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { Api } from "../api/types";
import { count, fixed, percent, whole } from "../format";
import { Figure } from "../plots/Figure";
import { decimals, filled, numberColumn, textColumn, widthOf, type Column } from "../ui/columns";
import { Select, type Options } from "../ui/fields";
import { Card, Facts } from "../ui/layout";
import { Notes } from "../ui/messages";
import { Table } from "../ui/Table";
import { UseStored } from "../ui/UseStored";
import { predictWith } from "./forms";
import { MODELS, useModels } from "./inputs";
import { formula, ModelTable } from "./ModelTable";
import { coefficients, inclusion, namesOf } from "./weights";

const precise = { show: decimals(3), highFirst: true };

const WEIGHTS: Column<Api["MethodWeight"]>[] = [
  numberColumn("Coefficient", (weight) => weight.coefficient, precise),
  numberColumn("SD", (weight) => weight.sd, precise),
  numberColumn("Inclusion", (weight) => weight.inclusion_probability, precise),
  numberColumn("Sampling error", (weight) => weight.monte_carlo_error, precise),
];

const SUBSETS: Column<Api["ProbableSubset"]>[] = [
  textColumn("Methods", (subset) => subset.methods.join(", ") || "None", 240),
  numberColumn("Probability", (subset) => subset.probability, { show: percent, highFirst: true }),
];

export function EnsembleResult({ name, ensemble }: { name: string; ensemble: Api["Ensemble"] }) {
  const { residues, subsets, fitted_on: table } = ensemble;
  const type = useSignal("all");
  const weights = residues[Number(type.value)] ?? ensemble;
  const rows = useMemo(() => [...weights.methods, ...weights.feature_weights], [weights]);
  const columns = useMemo(
    () => filled(rows, [textColumn("Name", (weight) => weight.name, widthOf(namesOf(rows))), ...WEIGHTS]),
    [rows],
  );
  const forest = useMemo(() => coefficients(weights.methods), [weights]);
  const bars = useMemo(() => inclusion(ensemble.methods), [ensemble]);
  const types: Options = residues.map(({ residue, sites }, index) => [
    String(index),
    `${residue || "No stated type"} (${count(sites, "site")})`,
  ]);
  const { names } = useModels();
  const use = (
    <UseStored
      label="Predict with this model"
      collection={MODELS}
      {...{ name, names }}
      shown={ensemble}
      onUse={predictWith}
    />
  );
  return (
    <>
      <Facts
        facts={[
          [
            "Fitted on",
            count(ensemble.sites, "site"),
            `${whole(table.unmeasured)} unmeasured, ${whole(table.incomplete)} left out for gaps`,
          ],
          ["Methods", whole(ensemble.methods.length), `by the ${ensemble.estimator} estimator`],
          [
            "Noise",
            fixed(ensemble.noise),
            `pKa units; the measurements' SD is ${fixed(ensemble.measured_sd)}`,
          ],
        ]}
      />
      <Notes notes={ensemble.notes} />
      <div class="columns even">
        <Card
          title="Coefficients"
          about="Thick lines span one posterior standard deviation each way, and thin lines two."
          tools={
            residues.length > 1 && (
              <Select
                label="Residue type"
                state={type}
                options={[["all", "What all types share"], ...types]}
              />
            )
          }
        >
          <Figure chart={forest} />
        </Card>
        <Card
          title="Which methods matter"
          about={`The probability that a method's coefficient is not 0.${ensemble.exact ? "" : " Lines span two sampling errors each way."}`}
        >
          <Figure chart={bars} />
        </Card>
      </div>
      <Card title="The model" about={formula(ensemble)} tools={use}>
        <ModelTable ensemble={ensemble} />
      </Card>
      <div class="columns">
        <Card title="The plotted coefficients">
          <Table label="weights" rows={rows} columns={columns} height={12} />
        </Card>
        {subsets.length > 0 && (
          <Card title="Most probable subsets">
            <Table label="subsets" rows={subsets} columns={SUBSETS} height={12} />
          </Card>
        )}
      </div>
    </>
  );
}
