import { useEffect, useState } from "preact/hooks";
import { member } from "../api/call";
import { json } from "../api/client";
import type { Api } from "../api/types";
import { significant } from "../format";
import { termName } from "../ranking/names";
import { Scroller } from "../ui/layout";
import { Failure } from "../ui/messages";
import { RANKERS } from "./stored";

type Scoring = Api["Scoring"];
type Values = Record<string, number | null | undefined>;

const GROUPS: [string, (scoring: Scoring) => Values][] = [
  ["Field: inside belief propagation", ({ field }) => field.weights],
  ["Read-out: from residues to a score", ({ readout }) => readout],
  ["Faults", ({ absent_cost, break_cost }) => ({ absent_residue: absent_cost, chain_break: break_cost })],
];

function WeightRow({ name, values, largest }: { name: string; values: number[]; largest: number }) {
  if (values.every((value) => value === 0)) return null;
  return (
    <tr>
      <th scope="row">{termName(name)}</th>
      {values.map((value, index) => (
        <td key={index} class="number">
          {significant(value)}
          <span class="bar" data-negative={value < 0}>
            <i style={{ width: `${(100 * Math.abs(value)) / largest}%` }} />
          </span>
        </td>
      ))}
    </tr>
  );
}

/** Stored rankers' weights, after which may come one that is at hand. */
export function Weights({ names, own }: { names: string[]; own?: [string, Scoring] }) {
  const [{ stored, error }, setState] = useState<{ stored: [string, Scoring][]; error?: Error }>({
    stored: [],
  });
  const listed = names.join(" ");
  useEffect(() => {
    const stop = new AbortController();
    const fetchOne = async (name: string): Promise<[string, Scoring]> => [
      name,
      (await json<Api["RankerFile"]>({ path: member(RANKERS, name) }, stop)).scoring,
    ];
    Promise.all(listed.split(" ").filter(Boolean).map(fetchOne)).then(
      (stored) => setState({ stored }),
      (error: unknown) => stop.signal.aborted || setState({ stored: [], error: error as Error }),
    );
    return () => stop.abort();
  }, [listed]);

  const rankers = own ? [...stored, own] : stored;
  if (rankers.length === 0) return <Failure error={error} />;
  return (
    <Scroller label="Weights">
      <Failure error={error} />
      <table class="plain weights">
        <thead>
          <tr>
            <th>Weight</th>
            {rankers.map(([name], index) => (
              <th key={index} class="number">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        {GROUPS.map(([title, pick]) => {
          const columns = rankers.map(([, scoring]) => pick(scoring));
          const largest = Math.max(
            ...columns.flatMap((column) => Object.values(column).map((value) => Math.abs(value ?? 0))),
          );
          return (
            <tbody key={title}>
              <tr>
                <th scope="rowgroup" colSpan={1 + rankers.length}>
                  {title}
                </th>
              </tr>
              {[...new Set(columns.flatMap(Object.keys))].map((key) => (
                <WeightRow
                  key={key}
                  largest={largest}
                  name={key}
                  values={columns.map((column) => column[key] ?? 0)}
                />
              ))}
            </tbody>
          );
        })}
      </table>
    </Scroller>
  );
}
