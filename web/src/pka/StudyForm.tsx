import { signal, type Signal } from "@preact/signals";
import type { Api } from "../api/types";
import { among, plainOptions, Select, TextField } from "../ui/fields";
import { JobForm } from "../ui/JobForm";
import { Card, More } from "../ui/layout";
import { estimatorConflict, ESTIMATORS } from "./forms";
import { files, group, onExample, onFiles, reading } from "./inputs";

const PATH = "v1/pka/evaluate";
/** As invented as the example's methods. */
const EXAMPLE_COSTS = "empirical=1,learned=2,continuum=100,dynamics=10000";

const estimator = signal<Api["Estimator"]>("default");
const splits = signal("");
const seed = signal("");
const classes = files.tie(signal(""));
const costs = new Map<string, Signal<string>>();

function costOf(method: string): Signal<string> {
  const cost = costs.get(method) ?? signal("");
  costs.set(method, cost);
  return cost;
}

function groupings({ files: read, methods }: Api["Joined"]): string[] {
  const columns = read.flatMap((file) =>
    file.structure ? ["structure"] : file.columns.filter((column) => column !== file.measured),
  );
  return [...new Set(columns)].filter((column) => column && !methods.includes(column));
}

export function StudyForm({ table }: { table?: Api["Joined"] }) {
  const methods = table?.methods ?? [];
  const groups = table ? groupings(table) : [];
  const cost = methods
    .flatMap((method) => (costOf(method).value ? `${method}=${costOf(method).value}` : []))
    .join(",");
  const common = { estimator: estimator.value, splits: splits.value, seed: seed.value };
  const query = {
    ...common,
    group: among(group.value, ["", ...groups]),
    class: classes.value.trim(),
    cost,
    ...reading.value,
  };
  return (
    <Card title="Cross-validate" about="Tests whether the ensemble beats each method, on held-out sites.">
      <JobForm
        verb="Cross-validate"
        {...onFiles(PATH, query)}
        conflict={estimatorConflict(estimator.value)}
        example={() => onExample(PATH, { ...common, cost: EXAMPLE_COSTS })}
      >
        <Select label="Estimator" state={estimator} options={ESTIMATORS} />
        <Select
          label="Keep together"
          state={group}
          options={[["", "Nothing: split site by site"], ...plainOptions(groups)]}
        />
        <More label="Costs and more options">
          <small>
            Give every method a cost, in any one unit, to see accuracy against cost.{" "}
            {!table && "Add a table first."}
          </small>
          <div class="fields">
            {methods.map((method) => (
              <TextField
                key={method}
                label={`Cost of ${method}`}
                type="number"
                min={0}
                step="any"
                state={costOf(method)}
              />
            ))}
          </div>
          <div class="fields">
            <TextField label="Splits" type="number" min={1} state={splits} placeholder="100" />
            <TextField label="Seed" type="number" min={0} state={seed} placeholder="0" />
          </div>
          <TextField
            label="Classes of methods"
            state={classes}
            hint="Such as empirical=propka,pkai,physics=mcce"
          />
        </More>
      </JobForm>
    </Card>
  );
}
