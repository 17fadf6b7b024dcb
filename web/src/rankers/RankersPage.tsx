import { signal } from "@preact/signals";
import { member } from "../api/call";
import { useGet } from "../api/hooks";
import type { Api } from "../api/types";
import { DropZone } from "../files/DropZone";
import { Chips } from "../ui/fields";
import { Card, Heading } from "../ui/layout";
import { Await } from "../ui/messages";
import { Shelf, StoredDownload } from "../ui/Shelf";
import { EvaluateForm, targets, TrainForm } from "./forms";
import { RankerResult } from "./RankerResult";
import { RANKERS, useRankers } from "./stored";
import { Weights } from "./Weights";

const compared = signal<string[]>();

export function RankersPage() {
  const { answer, names } = useRankers();
  const chosen = compared.value?.filter((name) => names.includes(name)) ?? names.slice(0, 4);
  return (
    <div class="stack">
      <Heading title="Rankers">
        Test a ranker on proteins whose structures you know, or train one of your own.
      </Heading>
      <DropZone
        label="Targets"
        hint="Drop folders or archives. A target is a folder with its models and a file named native, such as native.pdb."
        selection={targets}
      />
      <div class="columns even">
        <EvaluateForm rankers={names} />
        <TrainForm rankers={names} />
      </div>
      <Await answer={answer}>
        {({ rankers }) => (
          <div class="columns wide-first">
            <Card title="Weights side by side">
              <Chips
                label="Rankers to compare"
                names={names}
                chosen={chosen}
                onChange={(some) => (compared.value = some)}
              />
              <Weights names={chosen} />
            </Card>
            <Card title="Stored rankers">
              <Shelf
                files={rankers}
                noun="ranker"
                collection={RANKERS}
                page="#/rankers"
                onChange={answer.reload}
              />
            </Card>
          </div>
        )}
      </Await>
    </div>
  );
}

export function RankerPage({ name }: { name: string }) {
  const answer = useGet<Api["RankerFile"]>({ path: member(RANKERS, name) });
  return (
    <div class="stack">
      <Heading title={name} tools={answer.value && <StoredDownload collection={RANKERS} name={name} />}>
        A ranker
      </Heading>
      <Await answer={answer}>{(ranker) => <RankerResult name={name} ranker={ranker} />}</Await>
    </div>
  );
}
