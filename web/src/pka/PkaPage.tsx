import { useEffect } from "preact/hooks";
import { rootOf, type Upload } from "../api/call";
import { useAnswer, useTask } from "../api/hooks";
import type { Api } from "../api/types";
import { DropZone } from "../files/DropZone";
import { Card, Heading } from "../ui/layout";
import { Await, Failure } from "../ui/messages";
import { Shelf } from "../ui/Shelf";
import { FitForm, PredictForm } from "./forms";
import {
  chosenTableCall,
  exampleTable,
  files,
  MODELS,
  setFoundMethods,
  useModels,
  wholeTableCall,
} from "./inputs";
import { Reading } from "./Reading";
import { StructureForm } from "./StructureForm";
import { StudyForm } from "./StudyForm";

/** Two programs may write alike, as pKAI and pKAI+ do, and one program may be run twice. */
function MethodName({ root, inside }: { root: string; inside: Upload[] }) {
  const rename = (method: string) =>
    files.set(
      files.uploads.value.map((upload) => (rootOf(upload) === root ? { ...upload, method } : upload)),
    );
  return (
    <input
      class="small"
      aria-label={`Method in ${root}`}
      placeholder="Method's name"
      title="For a predictor's file: a name in place of the predictor's own"
      defaultValue={inside[0]?.method}
      onChange={({ currentTarget }) => rename(currentTarget.value.replace(/["=,;]/g, " ").trim())}
    />
  );
}

export function PkaPage() {
  const { answer: stored, names: models } = useModels();
  const whole = useAnswer<Api["Joined"]>(wholeTableCall.value, { delay: 200 });
  const chosen = useAnswer<Api["Joined"]>(chosenTableCall.value, { delay: 200 });
  const call = chosenTableCall.value ?? wholeTableCall.value;
  const table = chosenTableCall.value ? { ...chosen, value: chosen.value ?? whole.value } : whole;
  useEffect(() => {
    if (whole.value) setFoundMethods(whole.value);
  }, [whole.value]);
  const task = useTask();

  return (
    <div class="stack">
      <Heading title="pKa values, with intervals">
        From a structure alone, or from many predictors and your own measurements.
      </Heading>
      <StructureForm />
      <div>
        <h2 class="figure">From many predictors</h2>
        <p class="muted">Learn from measured sites how far to trust each method, then predict the others.</p>
      </div>
      <DropZone
        label="Predictions and measurements"
        hint="Drop a table (CSV, TSV, Excel) such as site, residue, experimental, method…, structures, or the output of PROPKA, pKAI, PypKa, MCCE, DelPhiPKa or Karlsberg+."
        selection={files}
        detail={(root, inside) => <MethodName root={root} inside={inside} />}
      >
        {files.uploads.value.length === 0 && (
          <button onClick={() => task.run(async () => files.set(await exampleTable()))}>
            Load a synthetic table
          </button>
        )}
      </DropZone>
      <Failure error={task.error} />
      {call && <Reading answer={table} whole={whole.value} call={call} />}
      <div class="columns even">
        <FitForm models={models} />
        <PredictForm models={stored.value?.models ?? []} />
        <StudyForm table={table.value} />
      </div>
      <Card title="Stored models">
        <Await answer={stored}>
          {(list) => (
            <Shelf
              files={list.models}
              noun="model"
              collection={MODELS}
              page="#/pka"
              onChange={stored.reload}
            />
          )}
        </Await>
      </Card>
    </div>
  );
}
