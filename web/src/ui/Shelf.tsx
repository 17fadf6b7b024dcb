// Stored rankers and pKa models: listing them, and naming a new one.

import type { Signal } from "@preact/signals";
import { member } from "../api/call";
import type { Api } from "../api/types";
import { moment } from "../format";
import { DeleteButton, Downloads } from "./buttons";
import { TextField } from "./fields";
import { isTaken } from "./wording";

export const namesOf = (files: Api["StoredFile"][] = []) => files.map((file) => file.name);

export function freeName(stem: string, taken: string[]): string {
  let name = stem;
  for (let copy = 2; taken.includes(name); copy++) name = `${stem}-${copy}`;
  return name;
}

export const nameConflict = (name: string, taken: string[]) => taken.includes(name) && isTaken(name);

export function NameField({ state, otherwise }: { state: Signal<string>; otherwise: string }) {
  return (
    <TextField
      label="Store as"
      state={state}
      placeholder={otherwise}
      pattern="[A-Za-z0-9][A-Za-z0-9._\-]{0,63}"
      hint="Letters, digits, and . _ -"
    />
  );
}

export function StoredDownload({ collection, name }: { collection: string; name: string }) {
  return (
    <Downloads
      downloads={[{ label: "JSON", call: { path: member(collection, name) }, file: `${name}.json` }]}
    />
  );
}

interface Props {
  files: Api["StoredFile"][];
  noun: string;
  /** Their path in the API, and their page here. */
  collection: string;
  page: string;
  onChange: () => void;
}

export function Shelf({ files, noun, collection, page, onChange }: Props) {
  if (files.length === 0) return <p class="empty">No {noun} is stored yet.</p>;
  return (
    <ul class="list">
      {files.map(({ name, stored_at }) => (
        <li key={name}>
          <div class="grow">
            <a href={member(page, name)}>{name}</a>
            <small>{stored_at ? moment(stored_at) : "Built in"}</small>
          </div>
          <StoredDownload collection={collection} name={name} />
          {stored_at && (
            <DeleteButton
              verb="Delete"
              what={`the ${noun} ${name}`}
              path={member(collection, name)}
              onDone={onChange}
            />
          )}
        </li>
      ))}
    </ul>
  );
}
