import { count, fixed, percent } from "../format";
import { Card, Facts, type Fact } from "../ui/layout";
import type { Decoy } from "./columns";
import { termName } from "./names";

function termsOf(decoy: Decoy): Record<string, number | null | undefined> {
  return {
    "free_energy_(kT)": decoy.free_energy,
    "best_packing_(kT)": decoy.point_estimate,
    entropy: decoy.entropy,
    ...decoy.terms,
  };
}

export function Terms({ decoy, best }: { decoy: Decoy; best: Decoy }) {
  const reference = decoy === best ? undefined : termsOf(best);
  const extent = `${count(decoy.length, "residue")} in ${count(decoy.chains, "chain")}, ${percent(decoy.coverage)} of the target, ${count(decoy.breaks, "break")}.`;
  const signed = (change: number) => (change > 0 ? "+" : "") + fixed(change, 1);
  const fact = ([key, value]: [string, number | null | undefined]): Fact | false =>
    value != null && [
      termName(key),
      fixed(value, 1),
      reference && `${signed(value - (reference[key] ?? 0))} against #1`,
    ];
  return (
    <Card
      title={`Energy terms of #${decoy.rank}`}
      about={`${extent} Terms are unweighted expectations over the side chains.`}
    >
      <Facts facts={Object.entries(termsOf(decoy)).map(fact)} />
    </Card>
  );
}
