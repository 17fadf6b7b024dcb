import { useMemo } from "preact/hooks";
import type { Api } from "../api/types";
import { count, fixed } from "../format";
import { filled, numberColumn, textColumn } from "../ui/columns";
import { Scroller } from "../ui/layout";
import { LeftOut, Notes } from "../ui/messages";
import { Table } from "../ui/Table";
import { siteColumns } from "./sites";

type Site = Api["JoinedSite"];

function columnsOf({ sites, methods, features }: Api["Joined"]) {
  // A bound such as <3.0 is shown as it was written.
  const pka = (label: string, key: string, value: (site: Site) => number | null | undefined) =>
    numberColumn<Site>(label, value, {
      text: (site) => new Map(Object.entries(site.markers ?? {})).get(key) ?? fixed(value(site)),
    });
  return [
    ...filled(sites, [...siteColumns<Site>(), pka("Measured", "experimental", (site) => site.experimental)]),
    ...methods.map((name) => pka(name, name, (site) => site.predictions[name])),
    ...features.map((name) => textColumn<Site>(name, (site) => site.features?.[name], 100)),
  ];
}

function FileLine({ file }: { file: Api["FileReport"] }) {
  const parts = [
    file.structure && `structure ${file.structure}`,
    file.keys.length > 0 && `sites named by ${file.keys.join(", ")}`,
    file.measured && `measurements in ${file.measured}`,
    file.methods.length > 0 && `predictions by ${file.methods.join(", ")}`,
  ];
  return (
    <li>
      <strong>{file.name}</strong> {count(file.rows, "row")} of {file.format}
      {file.layout === "predictor" ? " output" : `, ${file.layout} form`}; {parts.filter(Boolean).join("; ")}.
      {file.ignored.map(({ column, reason }) => (
        <small key={column}>
          Not used: {column} ({reason})
        </small>
      ))}
    </li>
  );
}

export function JoinedTable({ table }: { table: Api["Joined"] }) {
  const columns = useMemo(() => columnsOf(table), [table]);
  const measured = table.sites.filter((site) => site.experimental != null).length;
  return (
    <>
      <p class="figure">
        {count(table.sites.length, "site")}, {measured} measured, {count(table.methods.length, "method")}
      </p>
      <Scroller label="Files">
        <ul class="reasons">
          {table.files.map((file, index) => (
            <FileLine key={index} file={file} />
          ))}
        </ul>
      </Scroller>
      <Notes notes={table.notes} />
      {"rejected" in table && <LeftOut rejected={table.rejected} noun="structure" />}
      <Table label="sites" rows={table.sites} columns={columns} height={5} />
    </>
  );
}
