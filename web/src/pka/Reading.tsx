// How the dropped files were read, and the means to correct it.

import type { Call } from "../api/call";
import type { Answer } from "../api/hooks";
import type { Api } from "../api/types";
import { Curl, Downloads } from "../ui/buttons";
import { Chips, TextField, Tick } from "../ui/fields";
import { Card, More } from "../ui/layout";
import { Await } from "../ui/messages";
import { chooseMethods, features, measured, methods, nullModel, structure, toggledMethods } from "./inputs";
import { JoinedTable } from "./JoinedTable";

function Columns({ table }: { table: Api["Joined"] }) {
  const unused = table.files.flatMap((file) => file.ignored);
  const used = table.methods.filter((name) => name !== "null_model" || !nullModel.value);
  const numeric = unused.filter((column) => column.numeric).map(({ column }) => column);
  // In the files' own order, so that a box stays where it is when it is ticked.
  const headers = table.files.flatMap((file) => file.columns);
  const inOrder = (names: string[]) => [
    ...new Set([...headers.filter((name) => names.includes(name)), ...names]),
  ];
  const others = inOrder([...features.value, ...unused.map(({ column }) => column)]);
  return (
    <>
      <Chips
        label="Methods"
        names={inOrder([...used, ...numeric])}
        chosen={methods.value}
        onChange={chooseMethods}
      />
      {others.length > 0 && (
        <Chips
          label="Features on which the weights may depend"
          names={others}
          chosen={features.value}
          onChange={(some) => (features.value = some)}
        />
      )}
    </>
  );
}

export function Reading({
  answer,
  whole,
  call,
}: {
  answer: Answer<Api["Joined"]>;
  whole?: Api["Joined"];
  call: Call;
}) {
  const csv = { label: "CSV", call: { ...call, query: { ...call.query, format: "csv" } }, file: "table.csv" };
  const isChosen = toggledMethods.value.length + features.value.length > 0;
  return (
    <Card title="How the files were read" tools={answer.value && <Downloads downloads={[csv]} />}>
      <div class="stack" aria-busy={answer.loading}>
        <Await answer={answer}>{(table) => <JoinedTable table={table} />}</Await>
      </div>
      <More label="Change how they are read">
        {whole && <Columns table={whole} />}
        {isChosen && (
          <div>
            <button class="small" onClick={() => (toggledMethods.value = features.value = [])}>
              Reset the columns
            </button>
          </div>
        )}
        <div class="fields">
          <TextField label="Column of measurements" state={measured} placeholder="Found by its name" />
          <TextField
            label="Structure"
            state={structure}
            hint="The one that predictors' files describe. If empty, their folders tell."
          />
        </div>
        <Tick
          label="Add the null model"
          state={nullModel}
          hint="As a method: each residue type's pKa when free in water."
        />
      </More>
      <Curl call={call} />
    </Card>
  );
}
