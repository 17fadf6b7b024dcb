import { signal } from "@preact/signals";
import type { Upload } from "../api/call";
import { exampleFiles } from "../examples";
import { DropZone } from "../files/DropZone";
import { Selection } from "../files/selection";
import { TextField } from "../ui/fields";
import { JobForm, orSample } from "../ui/JobForm";
import { Card } from "../ui/layout";

const structure = new Selection();
const ph = signal("");

export function StructureForm() {
  const callOn = (files: Upload[]) => ({
    path: "v1/pka/protonate",
    query: { ph: ph.value, format: "json" },
    parts: { files },
  });
  return (
    <Card
      title="From a structure"
      about="Gives each site a pKa with an interval, and the structure protonated for a pH."
    >
      <JobForm
        verb="Titrate"
        call={callOn(orSample(structure.uploads.value, "protein.pdb"))}
        selection={structure}
        lacking={structure.uploads.value.length === 0 && "Add a structure first, or run the example."}
        example={async () => callOn((await exampleFiles("pka")).filter(({ path }) => path.endsWith(".pdb")))}
      >
        <div class="columns wide-first">
          <DropZone
            label="Protein"
            hint="Drop a PDB or mmCIF file. It needs no measurements."
            selection={structure}
            single
          />
          <TextField
            label="pH"
            type="number"
            min={0}
            max={14}
            step="any"
            state={ph}
            placeholder="7"
            hint="The result has a slider to change it."
          />
        </div>
      </JobForm>
    </Card>
  );
}
