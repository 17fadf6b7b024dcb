import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { rootOf, type Upload } from "../api/call";
import { useTask } from "../api/hooks";
import { bytes, count } from "../format";
import { Failure } from "../ui/messages";
import { chosen, dropped } from "./gather";
import type { Selection } from "./selection";

const LISTED = 10;

function Picker({
  label,
  folder,
  multiple,
  onPick,
}: {
  label: string;
  folder?: boolean;
  multiple: boolean;
  onPick: (uploads: Upload[]) => void;
}) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        {label}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        multiple={multiple}
        {...(folder && { webkitdirectory: true })}
        onChange={({ currentTarget }) => {
          onPick(chosen(currentTarget.files ?? []));
          // So that choosing the same file again is a change.
          currentTarget.value = "";
        }}
      />
    </>
  );
}

function Chosen({ selection, detail }: Pick<Props, "selection" | "detail">) {
  const [listed, setListed] = useState(LISTED);
  const uploads = selection.uploads.value;
  const roots = [...Map.groupBy(uploads, rootOf)];
  const size = (some: Upload[]) => bytes(some.reduce((sum, { file }) => sum + file.size, 0));
  return (
    <ul class="list files">
      {roots.slice(0, listed).map(([root, inside]) => (
        <li key={root}>
          <span class="grow">{root}</span>
          {detail?.(root, inside)}
          <small>
            {inside[0]?.path !== root && `${count(inside.length, "file")}, `}
            {size(inside)}
          </small>
          <button
            type="button"
            class="link"
            aria-label={`Remove ${root}`}
            onClick={() => selection.set(uploads.filter((upload) => rootOf(upload) !== root))}
          >
            Remove
          </button>
        </li>
      ))}
      {roots.length > 1 && (
        <li>
          <small class="grow">
            {count(uploads.length, "file")} in all, {size(uploads)}
          </small>
          {roots.length > listed && (
            <button type="button" class="link" onClick={() => setListed(10 * listed)}>
              Show more
            </button>
          )}
          <button type="button" class="link" onClick={() => selection.set([])}>
            Remove all
          </button>
        </li>
      )}
    </ul>
  );
}

interface Props {
  label: string;
  hint: string;
  selection: Selection;
  /** A control beside each file or folder. */
  detail?: (root: string, inside: Upload[]) => ComponentChildren;
  /** Takes one file, in place of the last. */
  single?: boolean;
  children?: ComponentChildren;
}

export function DropZone({ label, hint, selection, detail, single = false, children }: Props) {
  const [isOver, setOver] = useState(false);
  const task = useTask();
  const { text, undo } = selection.remark.value ?? {};
  const add = (gathering: Upload[] | Promise<Upload[]>) =>
    task.run(async () => {
      const uploads = await gathering;
      if (uploads.length === 0) throw new Error("There were no files in that.");
      if (single && uploads.length > 1) throw new Error(`That is ${uploads.length} files; this takes one.`);
      if (single) selection.set(uploads);
      else await selection.add(uploads);
    });
  return (
    <div
      class="drop-zone"
      role="group"
      aria-label={label}
      aria-busy={task.busy}
      data-over={isOver}
      onDragOver={() => setOver(true)}
      onDragLeave={() => setOver(false)}
      onDrop={({ dataTransfer }) => {
        setOver(false);
        if (dataTransfer) add(dropped(dataTransfer));
      }}
    >
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d="M12 15V4M7.5 8.5 12 4l4.5 4.5M4 14v4a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-4" />
      </svg>
      <strong>{label}</strong>
      <p class="muted">{hint}</p>
      <div class="row">
        <Picker label={single ? "Choose a file" : "Choose files"} multiple={!single} onPick={add} />
        {!single && <Picker label="Choose a folder" folder multiple onPick={add} />}
        {children}
      </div>
      <Failure error={task.error} />
      {text && (
        <p class="notice" role="status">
          {text}{" "}
          {undo && (
            <button type="button" class="link" onClick={() => task.run(undo)}>
              Keep those too
            </button>
          )}
        </p>
      )}
      {selection.uploads.value.length > 0 && <Chosen selection={selection} detail={detail} />}
    </div>
  );
}
