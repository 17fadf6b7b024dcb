import { useMemo } from "preact/hooks";
import type { Api } from "../api/types";
import { decimals, filled, numberColumn, textColumn } from "../ui/columns";
import { Card } from "../ui/layout";
import { Table } from "../ui/Table";
import type { Decoy } from "./columns";

type Interface = Api["Interface"];

export function Interfaces({ decoy }: { decoy: Decoy }) {
  const rows = useMemo(
    () => [...(decoy.partners ? [decoy.partners] : []), ...(decoy.interfaces ?? [])],
    [decoy],
  );
  const columns = useMemo(
    () =>
      filled<Interface>(rows, [
        textColumn(
          "Chains",
          (one) => one.chains.join(" against ") + (one === decoy.partners ? " (the partners)" : ""),
          220,
        ),
        numberColumn("Quality", (one) => one.quality, {
          show: decimals(3),
          highFirst: true,
          about: "Predicted DockQ",
        }),
        numberColumn("Binding (kT)", (one) => one.free_energy, {
          show: decimals(1),
          about: "Free energy of binding; lower is tighter",
        }),
        numberColumn("Contacts", (one) => one.contacts, {
          show: decimals(0),
          highFirst: true,
          about: "Pairs of residues within 8 Å",
        }),
      ]),
    [rows, decoy],
  );
  if (!decoy.interfaces) return null;
  return (
    <Card title={`Interfaces of #${decoy.rank}`}>
      {rows.length > 0 ? (
        <Table label="interfaces" rows={rows} columns={columns} />
      ) : (
        <p class="empty">No two chains touch.</p>
      )}
    </Card>
  );
}
