import { useMemo } from "preact/hooks";
import type { Api } from "../api/types";
import { count, fixed, percent, sentence, significant, whole } from "../format";
import { Figure } from "../plots/Figure";
import { decimals, numberColumn, textColumn, type Column } from "../ui/columns";
import { Card, Facts } from "../ui/layout";
import { Notes } from "../ui/messages";
import { Table } from "../ui/Table";
import { agreement } from "./sites";
import { boxes, frontier } from "./study";

const precise = { show: decimals(3) };

const OUTCOMES: Column<Api["ContestantOutcome"]>[] = [
  textColumn("Contestant", (row) => row.name, 160),
  textColumn("Kind", (row) => sentence(row.kind.replace("_", " ")), 120),
  numberColumn("RMSE", (row) => row.rmse, precise),
  numberColumn("SD", (row) => row.rmse_sd, { ...precise, about: "Over the splits" }),
  numberColumn("Difference", (row) => row.comparison?.difference, {
    ...precise,
    about: "Positive where the estimator is better",
  }),
  numberColumn("Its error", (row) => row.comparison?.standard_error, {
    ...precise,
    about: "Standard error, allowing for the sites that splits share",
  }),
  numberColumn("Wilcoxon p", (row) => row.comparison?.p_value, { show: significant }),
  numberColumn("Coverage", (row) => row.coverage, {
    show: percent,
    about: "Held-out measurements inside their intervals",
  }),
];

const BUDGETS: Column<Api["Budget"]>[] = [
  textColumn("Methods", (budget) => budget.methods.join(", "), 280),
  numberColumn("Cost", (budget) => budget.cost, { text: (budget) => whole(budget.cost), width: 90 }),
  numberColumn("RMSE", (budget) => budget.rmse, precise),
];

export function StudyResult({ study }: { study: Api["Study"] }) {
  const { results, budgets, held_out: heldOut } = study;
  const [estimator] = results;
  const [method] = results.filter(({ kind }) => kind === "method").sort((a, b) => a.rmse - b.rmse);
  const spread = useMemo(() => boxes(results), [results]);
  const scatter = useMemo(() => heldOut.length > 0 && agreement(heldOut), [heldOut]);
  const cost = useMemo(() => budgets.length > 0 && frontier(budgets), [budgets]);
  return (
    <>
      <Facts
        facts={[
          estimator && [
            "The ensemble's RMSE",
            fixed(estimator.rmse, 3),
            `by the ${study.estimator} estimator`,
          ],
          method && ["Best single method", fixed(method.rmse, 3), method.name],
          estimator?.coverage != null && [
            `Inside ${percent(study.level)} intervals`,
            percent(estimator.coverage),
            "of held-out measurements",
          ],
          [
            "Tested on",
            count(study.sites, "site"),
            count(study.splits, "split") + (study.group ? `, by ${study.group}` : ""),
          ],
        ]}
      />
      {study.conclusion && <Card title="Conclusion" about={study.conclusion} />}
      <Notes notes={study.notes} />
      <div class="columns even">
        <Card
          title="Error over the splits"
          about="A method with gaps is scored on the sites that it predicts."
        >
          <Figure chart={spread} />
        </Card>
        {scatter && (
          <Card
            title="Predicted against measured"
            about="Each site's mean prediction, over the splits that held it out."
          >
            <Figure chart={scatter} />
          </Card>
        )}
      </div>
      {cost && (
        <Card
          title="Accuracy against cost"
          about="Each set of methods is more accurate than all that cost less."
        >
          <div class="columns">
            <Figure chart={cost} />
            <Table label="budgets" rows={budgets} columns={BUDGETS} height={8} />
          </div>
        </Card>
      )}
      <Card
        title="All contestants"
        about="Trust a difference when it is about twice its error. The Wilcoxon test takes the splits as independent, and so overstates."
      >
        <Table label="contestants" rows={results} columns={OUTCOMES} height={20} />
      </Card>
    </>
  );
}
