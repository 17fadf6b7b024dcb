import { signal } from "@preact/signals";
import { useMemo, useState } from "preact/hooks";
import { useGet } from "../api/hooks";
import type { Api } from "../api/types";
import { Figure } from "../plots/Figure";
import { Downloads } from "../ui/buttons";
import { Card } from "../ui/layout";
import { Await, Notes } from "../ui/messages";
import { Switch } from "../ui/Switch";
import { Viewer } from "../viewer/Viewer";
import type { Decoy } from "./columns";
import { Pae } from "./Pae";
import { profile } from "./profile";
import { keyOf, paintOf, shadingsFor, type Residue } from "./shading";

const PAE = "PAE";
/** It holds from one model to the next. */
const view = signal("");

function Model({ model }: { model: Api["Inspection"] }) {
  const { residues, pae } = model;
  const [pointed, setPointed] = useState<Residue>();
  const shadings = useMemo(() => shadingsFor(residues), [residues]);
  const shading = shadings.find(({ name }) => name === view.value) ?? shadings[0];
  const chart = useMemo(() => profile(residues, shading), [residues, shading]);
  const paint = useMemo(() => paintOf(residues, shading), [residues, shading]);
  const views = [...shadings.map(({ name }) => name), ...(pae ? [PAE] : [])];
  const isPae = pae && view.value === PAE;
  return (
    <>
      {views.length > 1 && (
        <Switch
          label="What to show"
          names={views}
          chosen={isPae ? PAE : shading.name}
          onChange={(name) => (view.value = name)}
        />
      )}
      {isPae ? (
        <Pae pae={pae} residues={residues} />
      ) : (
        <>
          <Viewer file={model} name={model.name} paint={paint} highlighted={pointed && keyOf(pointed)} />
          <Figure chart={chart} onPoint={setPointed} />
        </>
      )}
    </>
  );
}

export function ModelCard({ job, target, decoy }: { job: string; target?: string; decoy: Decoy }) {
  const call = (format: string) => ({ path: `${job}/models`, query: { target, model: decoy.name, format } });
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
        {/* The last model must not stay under this one's name. */}
        <Await answer={answer.loading ? { ...answer, value: undefined } : answer}>
          {(model) => <Model model={model} />}
        </Await>
      </div>
      <Notes notes={decoy.notes} />
    </Card>
  );
}
