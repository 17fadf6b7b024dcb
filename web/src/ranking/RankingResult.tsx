import { useMemo } from "preact/hooks";
import type { Api } from "../api/types";
import { fixed, percent, whole } from "../format";
import { route, setOptions } from "../route";
import { Card, Facts } from "../ui/layout";
import { LeftOut } from "../ui/messages";
import { Table } from "../ui/Table";
import { decoyColumns, type Decoy } from "./columns";
import { Funnel } from "./Funnel";
import { Interfaces } from "./Interfaces";
import { ModelCard } from "./ModelCard";
import { Terms } from "./Terms";

interface Props {
  ranking: Api["Ranking"];
  job: string;
  /** Its name, in a batch. */
  target?: string;
}

export function RankingResult({ ranking, job, target }: Props) {
  const select = (decoy: Decoy) => setOptions({ ...(target && { target }), model: decoy.name });
  const { decoys, rejected } = ranking;
  const columns = useMemo(() => decoyColumns(decoys), [decoys]);
  const [best] = decoys;
  const leftOut = <LeftOut rejected={rejected} noun="file" />;
  if (!best) return leftOut;
  const named = route.value.options.get("model");
  const selected = decoys.find((decoy) => decoy.name === named) ?? best;
  const hasNative = decoys.some((decoy) => decoy.gdt_ts != null);
  const closest = decoys.reduce((most, decoy) => Math.max(most, decoy.gdt_ts ?? 0), 0);
  return (
    <>
      <Facts
        facts={[
          ["Ranked first", best.name, `score ${fixed(best.score)}, P(best) ${percent(best.probability)}`],
          best.interface_quality != null && [
            "Its interface",
            fixed(best.interface_quality),
            best.dockq == null ? "predicted DockQ" : `predicted DockQ; the true one is ${fixed(best.dockq)}`,
          ],
          best.quality != null && ["Its quality", fixed(best.quality), "predicted Cα lDDT"],
          best.gdt_ts != null && [
            "Its GDT_TS",
            fixed(best.gdt_ts, 3),
            `the closest model has ${fixed(closest, 3)}`,
          ],
          [
            "Models ranked",
            whole(decoys.length),
            rejected.length > 0 ? `${whole(rejected.length)} left out, listed below` : "none left out",
          ],
        ]}
      />
      <div class="columns wide-first even">
        <div class="stack">
          <Card title="Ranking">
            <Table
              label="models"
              rows={decoys}
              columns={columns}
              height={hasNative ? 7 : 16}
              selected={selected}
              onSelect={select}
            />
          </Card>
          {hasNative && <Funnel decoys={decoys} selected={selected} onSelect={select} />}
        </div>
        <ModelCard job={job} target={target} decoy={selected} />
      </div>
      <Interfaces decoy={selected} />
      <Terms decoy={selected} best={best} />
      {leftOut}
    </>
  );
}
