import { signal } from "@preact/signals";
import type { Call, Upload } from "../api/call";
import { exampleFiles } from "../examples";
import { DropZone } from "../files/DropZone";
import { useRankers } from "../rankers/stored";
import { among, plainOptions, Select, TextArea, TextField, Tick } from "../ui/fields";
import { JobForm, orSample } from "../ui/JobForm";
import { Card, Heading, More } from "../ui/layout";
import { Failure } from "../ui/messages";

const decoys = signal<Upload[]>([]);
const native = signal<Upload[]>([]);
const ranker = signal("default");
const pool = signal(false);
const mixed = signal(false);
const sequence = signal("");
const target = signal("");

export function rankWith(name: string) {
  ranker.value = name;
  location.hash = "#/rank";
}

export function RankPage() {
  const { answer, names } = useRankers();
  const common = { ranker: among(ranker.value, names), pool: pool.value };
  const call: Call = {
    path: "v1/rank",
    query: { ...common, mixed: mixed.value, target: target.value.trim() },
    parts: {
      decoys: orSample(decoys.value, "models.tar.gz"),
      native: native.value,
      sequence: sequence.value.trim(),
    },
  };
  const example = async () => {
    const files = await exampleFiles("ranking/ubiquitin");
    const named = (start: string) => files.filter(({ path }) => path.startsWith(start));
    return {
      path: call.path,
      query: { ...common, target: "ubiquitin" },
      parts: { decoys: named("models/"), native: named("native.") },
    };
  };
  return (
    <div class="stack narrow">
      <Heading title="Which model is best?">
        Drop the models of one protein. Marginal ranks them, and shows which parts of each to trust.
      </Heading>
      <Failure error={answer.error} />
      <Card title="Rank models">
        <JobForm
          verb="Rank"
          call={call}
          example={example}
          lacking={decoys.value.length === 0 && "Add some models first, or run the example."}
        >
          <div class="columns wide-first even">
            <DropZone
              label="Models"
              hint="Drop PDB or mmCIF files, a folder, or a tar or zip archive."
              state={decoys}
            />
            <DropZone
              label="Native (optional)"
              hint="The true structure, to compare with."
              state={native}
              single
            />
          </div>
          <div class="fields">
            <Select label="Ranker" state={ranker} options={plainOptions(names)} />
            <TextField
              label="Target's name (optional)"
              state={target}
              hint="Titles the result, and its CASP file."
            />
          </div>
          <More label="More options">
            <Tick
              label="Use the pool's consensus"
              state={pool}
              hint="Orders the models by their expected similarity to the truth, judged from one another."
            />
            <Tick
              label="Compare different sequences"
              state={mixed}
              hint="For designs: scores per residue, against a reference for each amino acid."
            />
            <TextArea
              label="Target's sequence"
              state={sequence}
              hint="FASTA or letters. If empty, it is inferred from the models."
            />
          </More>
        </JobForm>
      </Card>
    </div>
  );
}
