// The numbers that predict: one column for each residue type that has its own.

import { useMemo } from "preact/hooks";
import type { Api } from "../api/types";
import { fixed } from "../format";
import { decimals, numberColumn, textColumn, widthOf } from "../ui/columns";
import { Table } from "../ui/Table";

type Weights = Api["Weights"];

interface Term {
  name: string;
  of: (weights: Weights) => number | undefined;
}

function termsOf({ methods, feature_weights: features }: Weights): Term[] {
  return [
    { name: "Intercept", of: (weights) => weights.intercept },
    ...methods.map(({ name }, m): Term => ({ name, of: (weights) => weights.methods[m]?.coefficient })),
    ...features.flatMap(({ name }, f): Term[] => [
      { name, of: (weights) => weights.feature_weights[f]?.coefficient },
      ...methods.map((method, m): Term => ({
        name: `${name} × Δ${method.name}`,
        of: (weights) => weights.feature_weights[f]?.interactions[m],
      })),
    ]),
  ];
}

export function formula({ residues, features, methods, typical }: Api["Ensemble"]): string {
  const scales = features.map(
    ({ name, category, mean, sd }) =>
      `(${category == null ? name : `1 if ${name} is ${category}, else 0,`} − ${mean.toPrecision(4)}) / ${sd.toPrecision(4)}`,
  );
  return [
    `pKa = the intercept + the sum of each term's value × its number${residues.length > 0 ? ", in the column of the site's residue type" : ""}.`,
    features.length > 0 && `Features are scaled first: ${scales.join("; ")}.`,
    features.length > 0 &&
      `Δ is a method's value less its usual one (${methods.map(({ name }, m) => `${name} ${fixed(typical[m], 3)}`).join(", ")}), less the mean of that over the methods.`,
    "A method that a site lacks is first estimated from the others.",
  ]
    .filter(Boolean)
    .join(" ");
}

export function ModelTable({ ensemble }: { ensemble: Api["Ensemble"] }) {
  const terms = useMemo(() => termsOf(ensemble), [ensemble]);
  const columns = useMemo(() => {
    const column = (label: string, weights: Weights) =>
      numberColumn<Term>(label, (term) => term.of(weights), { show: decimals(3) });
    return [
      textColumn<Term>("Term", (term) => term.name, widthOf(terms.map((term) => term.name))),
      ...ensemble.residues.map((weights) => column(weights.residue || "No type", weights)),
      column(ensemble.residues.length > 0 ? "Other types" : "Every site", ensemble),
    ];
  }, [ensemble, terms]);
  return <Table label="terms" rows={terms} columns={columns} height={12} />;
}
