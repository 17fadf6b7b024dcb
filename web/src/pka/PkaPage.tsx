import { useAnswer, useTask } from "../api/hooks";
import type { Api } from "../api/types";
import { DropZone } from "../files/DropZone";
import { Card, Heading } from "../ui/layout";
import { Await, Failure } from "../ui/messages";
import { Shelf } from "../ui/Shelf";
import { FitForm, PredictForm } from "./forms";
import { exampleTable, files, MODELS, tableCall, useModels } from "./inputs";
import { Reading } from "./Reading";
import { StudyForm } from "./StudyForm";

export function PkaPage() {
  const { answer: stored, names: models } = useModels();
  const table = useAnswer<Api["Joined"]>(tableCall.value, { delay: 200 });
  const task = useTask();

  return (
    <div class="stack">
      <Heading title="One pKa from many predictors">
        Learn from measured sites how far to trust each method, then predict the others with intervals.
      </Heading>
      <DropZone
        label="Predictions and measurements"
        hint="Drop a table (CSV, TSV, Excel) such as site, residue, experimental, method…, or the output of PROPKA, pKAI, PypKa, MCCE, DelPhiPKa or Karlsberg+."
        state={files}
      >
        {files.value.length === 0 && (
          <button onClick={() => task.run(async () => (files.value = await exampleTable()))}>
            Load a synthetic table
          </button>
        )}
      </DropZone>
      <Failure error={task.error} />
      {tableCall.value && <Reading answer={table} call={tableCall.value} />}
      <div class="columns even">
        <FitForm models={models} />
        <PredictForm models={models} />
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
