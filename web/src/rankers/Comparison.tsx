// Two evaluations side by side, on the targets that both have.

import { useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { useGet } from "../api/hooks";
import type { Api } from "../api/types";
import { count, fixed, moment } from "../format";
import { inputs, resultCall, type Job } from "../jobs/kinds";
import { OptionsUsed } from "../jobs/OptionsUsed";
import { route, setOptions } from "../route";
import { numberColumn, textColumn, widthOf } from "../ui/columns";
import { Select } from "../ui/fields";
import { Card, Scroller } from "../ui/layout";
import { Await, Notes } from "../ui/messages";
import { Table } from "../ui/Table";
import { MEASURES } from "./measures";

type Evaluation = Api["Evaluation"];
type Pair = [Api["TargetResult"], Api["TargetResult"]];

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** The mean of the second less the first, and its standard error over the targets. */
function difference(differences: number[]): string {
  const centre = mean(differences);
  const error = Math.sqrt(mean(differences.map((one) => (one - centre) ** 2)) / (differences.length - 1));
  return (centre > 0 ? "+" : "") + fixed(centre) + (differences.length > 1 ? ` ± ${fixed(error)}` : "");
}

function SideBySide({ own, other }: { own: Evaluation; other: Evaluation }) {
  const pairs = useMemo(() => {
    const others = new Map(other.targets.map((target) => [target.name, target]));
    return own.targets.flatMap((target): Pair[] => {
      const same = others.get(target.name);
      return same?.decoys === target.decoys ? [[target, same]] : [];
    });
  }, [own, other]);
  const names = useMemo(
    () => [own.ranker, other.ranker + (other.ranker === own.ranker ? " (other)" : "")],
    [own, other],
  );
  const columns = useMemo(
    () => [
      textColumn<Pair>("Target", ([target]) => target.name, widthOf(pairs.map(([target]) => target.name))),
      ...MEASURES.filter(([key]) => key === "gdt_ts_loss" || key === "spearman").flatMap(
        ([key, label, about]) =>
          names.map((name, side) =>
            numberColumn<Pair>(`${label}, ${name}`, (pair) => pair[side]?.[key], { about }),
          ),
      ),
    ],
    [pairs, names],
  );
  if (pairs.length === 0) return <p class="empty">The two have no target in common.</p>;
  const apart = own.targets.length + other.targets.length - 2 * pairs.length;
  return (
    <>
      <Notes
        notes={
          apart > 0
            ? [`Not compared, as the other lacks them or has other models: ${count(apart, "target")}.`]
            : []
        }
      />
      <Scroller label="Means">
        <table class="plain" aria-label="means">
          <thead>
            <tr>
              {[`Mean over ${count(pairs.length, "target")}`, ...names, "Difference ± standard error"].map(
                (label, k) => (
                  <th key={k} class={k > 0 ? "number" : undefined}>
                    {label}
                  </th>
                ),
              )}
            </tr>
          </thead>
          <tbody>
            {MEASURES.map(([key, label, about]) => (
              <tr key={key}>
                <th scope="row" title={about}>
                  {label}
                </th>
                <td class="number">{fixed(mean(pairs.map(([first]) => first[key])))}</td>
                <td class="number">{fixed(mean(pairs.map(([, second]) => second[key])))}</td>
                <td class="number">{difference(pairs.map(([first, second]) => second[key] - first[key]))}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      <Table label="compared targets" rows={pairs} columns={columns} />
    </>
  );
}

function Against({ own, job }: { own: Evaluation; job: Job }) {
  const answer = useGet<Evaluation>(resultCall(job, "json"));
  return (
    <>
      <OptionsUsed job={job} />
      <Await answer={answer}>{(other) => <SideBySide own={own} other={other} />}</Await>
    </>
  );
}

export function Comparison({ own, job }: { own: Evaluation; job: Job }) {
  const list = useGet<Api["JobList"]>({ path: "v1/jobs", query: { status: "succeeded", limit: "1000" } });
  const others = list.value?.jobs.filter(({ id, kind }) => kind === "evaluate" && id !== job.id) ?? [];
  const chosen = useSignal(route.peek().options.get("with") ?? "");
  const id = chosen.value;
  useEffect(() => {
    if (id) setOptions({ with: id });
  }, [id]);
  const other = others.find((one) => one.id === id);
  const options = others.map((one) => [one.id, `${moment(one.created_at)} · ${inputs(one)}`] as const);
  return (
    <Card
      title="Beside another evaluation"
      about={
        others.length === 0
          ? "Evaluate another ranker on the same targets, and the two can be compared here."
          : undefined
      }
      tools={
        others.length > 0 && (
          <Select label="Compare with" state={chosen} options={[["", "Choose one"], ...options]} />
        )
      }
    >
      {other && <Against key={id} own={own} job={other} />}
    </Card>
  );
}
