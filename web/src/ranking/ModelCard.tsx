import { useMemo, useState } from "preact/hooks";
import { useGet } from "../api/hooks";
import type { Api } from "../api/types";
import { Figure } from "../plots/Figure";
import { Downloads } from "../ui/buttons";
import { Card } from "../ui/layout";
import { Await, Notes } from "../ui/messages";
import type { Decoy } from "./columns";
import { profile } from "./profile";
import type { Residue } from "./shading";
import { Viewer } from "./Viewer";

function Model({ model }: { model: Api["Inspection"] }) {
  const [pointed, setPointed] = useState<Residue>();
  const chart = useMemo(() => profile(model.residues), [model]);
  return (
    <>
      <Viewer model={model} highlighted={pointed} />
      <Figure chart={chart} onPoint={setPointed} />
    </>
  );
}

export function ModelCard({ job, decoy }: { job: string; decoy: Decoy }) {
  const call = (format: string) => ({ path: `${job}/models`, query: { model: decoy.name, format } });
  // The wait spares the server each row that an arrow key passes over.
  const answer = useGet<Api["Inspection"]>(call("json"), { delay: 120 });
  const stem = decoy.name.replace(/\.(pdb|ent|cif|mmcif)(\.gz)?/i, "");
  const download = (label: string, format: string) => ({
    label,
    call: call(format),
    file: `${stem}.marginal.${format}`,
  });
  return (
    <Card
      title={`#${decoy.rank} ${decoy.name}`}
      tools={<Downloads downloads={[download("PDB", "pdb"), download("mmCIF", "cif")]} />}
    >
      <div class="model" aria-busy={answer.loading}>
        <Await answer={answer}>{(model) => <Model model={model} />}</Await>
      </div>
      <Notes
        notes={
          decoy.converged
            ? decoy.notes
            : ["Belief propagation did not settle, so the score is approximate.", ...decoy.notes]
        }
      />
    </Card>
  );
}
