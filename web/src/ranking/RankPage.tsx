import { signal } from "@preact/signals";
import type { Call } from "../api/call";
import { exampleFiles } from "../examples";
import { DropZone } from "../files/DropZone";
import { Selection } from "../files/selection";
import { useRankers } from "../rankers/stored";
import { Select, TextArea, TextField, Tick, withChosen } from "../ui/fields";
import { JobForm, orSample } from "../ui/JobForm";
import { Card, Heading, More } from "../ui/layout";
import { Failure } from "../ui/messages";
import { LABELS } from "../ui/wording";

const decoys = new Selection();
const native = new Selection();
decoys.tie(native.uploads);
const sequence = decoys.tie(signal(""));
const target = decoys.tie(signal(""));
const partners = decoys.tie(signal(""));
const each = decoys.tie(signal(false));
const usesConfidence = signal(true);
const ranker = signal("default");
const pool = signal(false);
const mixed = signal(false);

/** Offers to take a file named native out of the models. */
function NativeHint() {
  const uploads = decoys.uploads.value;
  const [found, ...others] = uploads.filter(({ path }) =>
    /(^|\/)native\.(pdb|ent|cif|mmcif|bcif)[^/]*$/i.test(path),
  );
  if (!found || each.value || others.length > 0 || uploads.length === 1) return null;
  const move = () => {
    decoys.set(uploads.filter((upload) => upload !== found));
    native.set([found]);
  };
  return (
    <p class="notice" role="status">
      {found.path} will be ranked as one of the models.{" "}
      <button type="button" class="link" onClick={move}>
        Use it as the native instead
      </button>
    </p>
  );
}

function conflict() {
  if (each.value && (native.uploads.value.length > 0 || sequence.value.trim()))
    return "In a batch, each target has its own native and sequence: put native.pdb or a FASTA file in its folder, and remove them here.";
  const other = (pool.value && LABELS.pool) || (sequence.value.trim() && LABELS.sequence);
  return mixed.value && other && `“${LABELS.mixed}” has no one target, so it cannot go with “${other}”.`;
}

export function rankWith(name: string) {
  ranker.value = name;
  location.hash = "#/rank";
}

export function RankPage() {
  const { answer, names } = useRankers();
  const common = { ranker: ranker.value, pool: pool.value };
  const call: Call = {
    path: "v1/rank",
    query: {
      ...common,
      mixed: mixed.value,
      each: each.value,
      partners: partners.value.trim(),
      confidence: usesConfidence.value ? undefined : "ignore",
      target: target.value.trim(),
    },
    parts: {
      decoys: orSample(decoys.uploads.value, "models.tar.gz"),
      native: native.uploads.value,
      sequence: sequence.value.trim(),
    },
  };
  const example = (folder: string, name: string) => async () => {
    const files = await exampleFiles(`${folder}/${name}`);
    const named = (start: string) => files.filter(({ path }) => path.startsWith(start));
    return {
      path: call.path,
      query: { ...common, target: name },
      parts: { decoys: named("models/"), native: named("native.") },
    };
  };
  const batch = async () => ({
    path: call.path,
    query: { ...common, each: true },
    parts: { decoys: await exampleFiles("ranking") },
  });
  return (
    <div class="stack narrow">
      <Heading title="Which model is best?">
        Drop the models of a protein or a complex. Marginal ranks them, and shows which parts of each to
        trust.
      </Heading>
      <Failure error={answer.error} />
      <Card title="Rank models">
        <JobForm
          verb="Rank"
          call={call}
          example={example("ranking", "ubiquitin")}
          otherExamples={{
            "Example of a complex": example("complex", "protease"),
            "Example of a batch": batch,
          }}
          selection={decoys}
          conflict={conflict()}
          lacking={decoys.uploads.value.length === 0 && "Add some models first, or run the example."}
        >
          <div class="columns wide-first even">
            <DropZone
              label="Models"
              hint="Drop PDB or mmCIF files, a predictor's folder, or a tar or zip archive."
              selection={decoys}
            />
            <DropZone
              label="Native (optional)"
              hint="The true structure, to compare with."
              selection={native}
              single
            />
          </div>
          <NativeHint />
          <Tick
            label={LABELS.each}
            state={each}
            hint="Ranks a batch. A target's folder or archive may hold its native and a FASTA file."
          />
          <div class="fields">
            <Select label="Ranker" state={ranker} options={withChosen(names, ranker.value)} />
            <TextField
              label="Partners (optional)"
              state={partners}
              placeholder="HL:A"
              pattern="[^:]+:[^:]+"
              hint="In a complex: the chains whose interface decides. Else all count."
            />
            <TextField
              label="Target's name (optional)"
              state={target}
              hint="Titles the result, and its CASP file."
            />
          </div>
          <More label="More options">
            <Tick
              label={LABELS.confidence}
              state={usesConfidence}
              hint="Lets pLDDT inform the result. It is shown either way."
            />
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
