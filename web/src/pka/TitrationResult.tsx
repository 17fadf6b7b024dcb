// One structure's sites: in a table, in 3D and as curves, at a pH that the user slides.

import { useId, useMemo, useState } from "preact/hooks";
import type { Api } from "../api/types";
import { fixed, percent, whole } from "../format";
import { Figure, Legend } from "../plots/Figure";
import { Downloads } from "../ui/buttons";
import { filled, numberColumn, textColumn } from "../ui/columns";
import { Card, Facts } from "../ui/layout";
import { Notes } from "../ui/messages";
import { Table } from "../ui/Table";
import type { Paint } from "../viewer/paint";
import { Viewer } from "../viewer/Viewer";
import { siteColumns } from "./sites";
import { chargeCurve, curves, isoelectricPoint, keyOf, netCharge, protonated, type Site } from "./titration";

const STATES = { Protonated: "#2a7fe0", "Too close to call": "#f0b400", Deprotonated: "#e5484d" };

/** A site is too close to call when the pH lies in its interval. */
function stateOf({ lower, upper }: Site, ph: number): keyof typeof STATES | undefined {
  if (lower == null || upper == null) return undefined;
  return ph < lower ? "Protonated" : ph > upper ? "Deprotonated" : "Too close to call";
}

function columnsAt(sites: Site[], ph: number) {
  return filled<Site>(sites, [
    ...siteColumns<Site>(),
    numberColumn("pKa", (site) => site.pka),
    numberColumn("Lower", (site) => site.lower),
    numberColumn("Upper", (site) => site.upper),
    numberColumn("Protonated", ({ pka }) => (pka == null ? null : protonated(pka, ph)), {
      show: percent,
      highFirst: true,
    }),
    textColumn("State", (site) => stateOf(site, ph) ?? site.reason, 200),
  ]);
}

function paintAt(sites: Site[], ph: number): Paint {
  const byResidue = Map.groupBy(sites, keyOf);
  const colours = sites.flatMap((site) => {
    const state = stateOf(site, ph);
    return state ? [[keyOf(site), STATES[state]] as const] : [];
  });
  const line = (site: Site) =>
    `${site.residue ?? ""} ${keyOf(site)}: ${site.reason ?? `pKa ${fixed(site.pka)}`}`;
  return {
    label: `each site's state at pH ${fixed(ph, 1)}`,
    cartoon: new Map(),
    sticks: new Map(colours),
    describe: (key) => byResidue.get(key)?.map(line).join("\n"),
  };
}

export function TitrationResult({ structure, name }: { structure: Api["Protonation"]; name: string }) {
  const { sites, content, format } = structure;
  const id = useId();
  const [ph, setPh] = useState(structure.ph);
  const [chosen, setChosen] = useState<Site>();
  const columns = useMemo(() => columnsAt(sites, ph), [sites, ph]);
  const paint = useMemo(() => paintAt(sites, ph), [sites, ph]);
  const titration = useMemo(() => curves(sites, chosen, ph), [sites, chosen, ph]);
  const charge = useMemo(() => chargeCurve(structure, ph), [structure, ph]);
  const isoelectric = useMemo(() => isoelectricPoint(structure), [structure]);
  const stem = name.replace(/\.[^.]*(\.(gz|zst|bz2|xz))?$/, "");
  const download = (label: string, wanted: string) => ({
    label,
    call: {
      path: "v1/pka/protonate",
      query: { ph: ph.toFixed(2), format: wanted },
      parts: { files: [{ path: `${stem}.${format}`, file: new Blob([content]) }] },
    },
    file: `${stem}-pH${ph}.${wanted}`,
  });
  const undecided = sites.filter((site) => stateOf(site, ph) === "Too close to call");
  return (
    <>
      <Facts
        facts={[
          [
            "Sites",
            whole(sites.filter((site) => site.pka != null).length),
            `${whole(undecided.length)} too close to call at this pH`,
          ],
          [
            `Net charge at pH ${fixed(ph, 1)}`,
            fixed(netCharge(structure, ph), 1),
            "of the amino acids, on average",
          ],
          ["Isoelectric point", fixed(isoelectric, 1)],
        ]}
      />
      <Card
        title="Protonated structure"
        about="Each residue is named for its likelier state, as Amber names them."
        tools={<Downloads downloads={[download("PDB", "pdb"), download("mmCIF", "cif")]} />}
      >
        <div class="row slider">
          <label for={id}>pH</label>
          <input
            id={id}
            type="range"
            min={0}
            max={14}
            step={0.1}
            value={ph}
            onInput={(event) => setPh(event.currentTarget.valueAsNumber)}
          />
          <span class="figure">{fixed(ph, 1)}</span>
        </div>
      </Card>
      <div class="columns wide-first even">
        <Card title="Sites" about="A measurement should fall between Lower and Upper nine times in ten.">
          <Table
            label="sites"
            rows={sites}
            columns={columns}
            height={12}
            selected={chosen}
            onSelect={setChosen}
          />
        </Card>
        <Card title="In 3D">
          <Viewer file={structure} name={name} paint={paint} highlighted={chosen && keyOf(chosen)} />
          <Legend keys={Object.entries(STATES)} />
        </Card>
      </div>
      <div class="columns even">
        <Card
          title={chosen ? `Titration of ${chosen.site}` : "Titration"}
          about="Choose a site in the table to see its curve with its interval."
        >
          <Figure chart={titration} />
        </Card>
        <Card title="Net charge">
          <Figure chart={charge} />
        </Card>
      </div>
      <Card title={`Notes, as of pH ${fixed(structure.ph, 1)}`}>
        <Notes notes={structure.notes} />
      </Card>
    </>
  );
}
