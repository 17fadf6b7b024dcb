// Training and evaluating, which take the same targets.

import { signal } from "@preact/signals";
import type { Call } from "../api/call";
import type { Api } from "../api/types";
import { exampleFiles } from "../examples";
import { Selection } from "../files/selection";
import { Select, TextField, Tick, withChosen } from "../ui/fields";
import { JobForm, orSample } from "../ui/JobForm";
import { Card, More } from "../ui/layout";
import { freeName, nameConflict, NameField } from "../ui/Shelf";
import { RANKERS } from "./stored";

export const targets = new Selection();

function onTargets(path: string, query: Call["query"]) {
  return {
    call: { path, query, parts: { targets: orSample(targets.uploads.value, "targets.tar.gz") } },
    example: async () => ({ path, query, parts: { targets: await exampleFiles("ranking") } }),
    selection: targets,
    lacking: targets.uploads.value.length === 0 && "Add some targets first, or run the example.",
  };
}

const ranker = signal("default");
const pool = signal(false);
const splits = signal("");
const seed = signal("");

export function EvaluateForm({ rankers }: { rankers: string[] }) {
  const query = {
    ranker: ranker.value,
    pool: pool.value,
    splits: splits.value,
    seed: seed.value,
  };
  return (
    <Card
      title="Evaluate a ranker"
      about="How often it puts the native first, and how close its pick comes to the best model."
    >
      <JobForm verb="Evaluate" {...onTargets("v1/evaluate", query)}>
        <Select label="Ranker" state={ranker} options={withChosen(rankers, ranker.value)} />
        <More label="More options">
          <Tick label="Use the pool's consensus" state={pool} />
          <div class="fields">
            <TextField
              label="Splits"
              type="number"
              min={1}
              state={splits}
              hint="Also trains and tests on so many random halves of the targets."
            />
            <TextField label="Seed" type="number" min={0} state={seed} placeholder="0" />
          </div>
        </More>
      </JobForm>
    </Card>
  );
}

const name = signal("");
const from = signal("default");
const fit = signal<Api["TrainedWeights"]>("readout");
const loss = signal<Api["Loss"]>("cross-entropy");
const truth = signal<Api["Truth"]>("gdt-ts");

export function TrainForm({ rankers }: { rankers: string[] }) {
  const otherwise = freeName("trained", rankers);
  const query = {
    name: name.value || otherwise,
    from: from.value,
    fit: fit.value,
    loss: loss.value,
    truth: truth.value,
  };
  const job = onTargets(RANKERS, query);
  const example = async () => ({
    ...(await job.example()),
    query: { ...query, name: freeName("example", rankers) },
  });
  return (
    <Card
      title="Train a ranker"
      about="Learns weights that suit your kind of models, and stores them under a name."
    >
      <JobForm
        verb="Train"
        {...job}
        onStart={() => (name.value = "")}
        conflict={nameConflict(name.value, rankers)}
        example={example}
      >
        <div class="fields">
          <Select label="Start from" state={from} options={withChosen(rankers, from.value)} />
          <NameField state={name} otherwise={otherwise} />
        </div>
        <More label="More options">
          <div class="fields">
            <Select
              label="Weights to learn"
              state={fit}
              options={[
                ["readout", "The read-out"],
                ["field", "The field (slower)"],
                ["both", "Both"],
              ]}
            />
            <Select
              label="Loss"
              state={loss}
              options={[
                ["cross-entropy", "Cross-entropy"],
                ["likelihood", "Likelihood"],
              ]}
            />
            <Select
              label="Judge models by"
              state={truth}
              options={[
                ["gdt-ts", "GDT_TS"],
                ["rmsd", "RMSD"],
                ["dockq", "DockQ, for complexes"],
              ]}
            />
          </div>
        </More>
      </JobForm>
    </Card>
  );
}
