// A batch of targets: one table, which opens into each.

import { useMemo } from "preact/hooks";
import type { Api } from "../api/types";
import { whole } from "../format";
import { route, setOptions } from "../route";
import { decimals, numberColumn, textColumn, widthOf, type Column } from "../ui/columns";
import { Card, Facts } from "../ui/layout";
import { LeftOut } from "../ui/messages";
import { Table } from "../ui/Table";
import { decoyColumns, type Decoy } from "./columns";
import { RankingResult } from "./RankingResult";

interface Row {
  target: Api["TargetRanking"];
  best: Decoy;
}

function columnsOf(rows: Row[]): Column<Row>[] {
  const ofBest = decoyColumns(rows.map(({ best }) => best)).filter(({ label }) => label !== "#");
  return [
    textColumn("Target", ({ target }) => target.name, widthOf(rows.map(({ target }) => target.name))),
    ...ofBest.map((column): Column<Row> => ({
      ...column,
      label: column.label === "Model" ? "Best model" : column.label,
      value: ({ best }) => column.value(best),
      text: ({ best }) => column.text(best),
    })),
    numberColumn("Models", ({ target }) => target.decoys.length, { show: decimals(0) }),
    numberColumn("Left out", ({ target }) => target.rejected.length, { show: decimals(0), highFirst: true }),
  ];
}

export function BatchResult({ batch: { targets, rejected }, job }: { batch: Api["Rankings"]; job: string }) {
  const rows = useMemo(
    () => targets.flatMap((target) => (target.decoys[0] ? { target, best: target.decoys[0] } : [])),
    [targets],
  );
  const columns = useMemo(() => columnsOf(rows), [rows]);
  const open = rows.find(({ target }) => target.name === route.value.options.get("target"));
  return (
    <>
      <Facts
        facts={[
          [
            "Targets ranked",
            whole(rows.length),
            rejected.length > 0 ? `${whole(rejected.length)} left out, listed below` : "none left out",
          ],
          ["Models ranked", whole(targets.reduce((sum, { decoys }) => sum + decoys.length, 0))],
        ]}
      />
      <Card
        title="Each target's best model"
        about="Choose a target to see its whole ranking. Scores compare only within a target."
      >
        <Table
          label="targets"
          rows={rows}
          columns={columns}
          height={open ? 6 : 16}
          selected={open}
          onSelect={({ target }) => setOptions({ target: target.name })}
        />
      </Card>
      <LeftOut rejected={rejected} noun="target" />
      {open && (
        <>
          <h2 class="figure">Target {open.target.name}</h2>
          <RankingResult key={open.target.name} ranking={open.target} job={job} target={open.target.name} />
        </>
      )}
    </>
  );
}
