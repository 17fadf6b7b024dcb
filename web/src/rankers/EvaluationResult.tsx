import type { Api } from "../api/types";
import { fixed, percent } from "../format";
import type { Job } from "../jobs/kinds";
import { decimals, numberColumn, textColumn, type Column } from "../ui/columns";
import { Card, Facts, type Fact } from "../ui/layout";
import { LeftOut } from "../ui/messages";
import { Table } from "../ui/Table";
import { Comparison } from "./Comparison";
import { MEASURES } from "./measures";

type Target = Api["TargetResult"];
type Protocol = Api["ProtocolRow"];

const TARGETS: Column<Target>[] = [
  textColumn("Target", (target) => target.name),
  numberColumn("Models", (target) => target.decoys, { show: decimals(0) }),
  textColumn("Pick", (target) => target.pick, 200),
  ...MEASURES.map(([key, label, about]) =>
    numberColumn<Target>(label, (target) => target[key], {
      about,
      show: decimals(key === "native_rank" ? 0 : 2),
    }),
  ),
];

const PROTOCOL: Column<Protocol>[] = [
  textColumn("Score", (row) => row.method, 220),
  numberColumn("Native first", (row) => row.means.native_first.mean, { show: percent }),
  ...MEASURES.map(([key, label, about]) =>
    numberColumn<Protocol>(label, (row) => row.means[key].mean, { about }),
  ),
];

const estimate = (label: string, { mean, lower, upper }: Api["Estimate"]): Fact => [
  label,
  fixed(mean),
  `95% interval ${fixed(lower)} to ${fixed(upper)}`,
];

export function EvaluationResult({ evaluation, job }: { evaluation: Api["Evaluation"]; job: Job }) {
  const { means, targets, protocol, residue_quality: residues } = evaluation;
  return (
    <>
      <Facts
        facts={[
          [
            "Native first",
            `${evaluation.natives_first} of ${targets.length}`,
            `mean rank ${fixed(means.native_rank.mean, 1)}`,
          ],
          estimate("GDT_TS loss (of 100)", means.gdt_ts_loss),
          estimate("RMSD loss (Å)", means.rmsd_loss),
          estimate("Spearman with GDT_TS", means.spearman),
          means.dockq_loss && estimate("DockQ loss", means.dockq_loss),
          residues && [
            "Residues' quality",
            `r = ${fixed(residues.pearson)}`,
            `mean error ${fixed(residues.mean_absolute_error, 3)} lDDT`,
          ],
        ]}
      />
      <Card
        title="Targets"
        about="A loss is how far the ranker's pick falls short of the best model. The native counts only in its own rank."
      >
        <Table label="targets" rows={targets} columns={TARGETS} height={15} />
      </Card>
      <Comparison own={evaluation} job={job} />
      {protocol && (
        <Card
          title="Over random splits"
          about="Trained on half of the targets and tested on the rest. G is the free energy."
        >
          <Table label="scores" rows={protocol} columns={PROTOCOL} />
        </Card>
      )}
      <LeftOut rejected={evaluation.skipped} noun="input" />
    </>
  );
}
