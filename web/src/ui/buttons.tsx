// Buttons that make a call and show its failure.

import { useState } from "preact/hooks";
import { access } from "../api/access";
import type { Call } from "../api/call";
import { download, send } from "../api/client";
import { curl } from "../api/curl";
import { useTask } from "../api/hooks";
import { token } from "../api/token";
import { Scroller } from "./layout";
import { Failure } from "./messages";

export interface Download {
  label: string;
  call: Call;
  file: string;
}

export function Downloads({ downloads }: { downloads: Download[] }) {
  const task = useTask();
  return (
    <div class="row downloads" aria-busy={task.busy}>
      {downloads.map(({ label, call, file }) => (
        <button
          key={label}
          type="button"
          class="small"
          aria-label={`Download ${label}`}
          onClick={() => task.run(() => download(call, file))}
        >
          <svg viewBox="0 0 16 16" aria-hidden="true">
            <path d="M8 2v8M4.5 7 8 10.5 11.5 7M3 13.5h10" />
          </svg>
          {label}
        </button>
      ))}
      <Failure error={task.error} />
    </div>
  );
}

interface DeleteProps {
  verb: "Delete" | "Cancel";
  /** What it acts on, as in "Delete the ranker mine". */
  what: string;
  path: string;
  onDone: () => void;
}

export function DeleteButton({ verb, what, path, onDone }: DeleteProps) {
  const task = useTask();
  const act = () => {
    if (verb === "Delete" && !confirm(`Delete ${what}? This cannot be undone.`)) return;
    // DELETE would also cancel, but would delete the result of a job that has just ended.
    const call: Call =
      verb === "Delete" ? { method: "DELETE", path } : { method: "POST", path: `${path}/cancel` };
    task.run(() => send(call).then(onDone));
  };
  if (!access.value?.may_write) return null;
  return (
    <>
      <button type="button" class="small" aria-label={`${verb} ${what}`} onClick={act}>
        {verb}
      </button>
      <Failure error={task.error} />
    </>
  );
}

function Command({ text }: { text: string }) {
  const [copied, setCopied] = useState("");
  const task = useTask();
  return (
    <div class="command">
      <Scroller label="Command">
        <pre>{text}</pre>
      </Scroller>
      {/* Browsers offer the clipboard only over HTTPS or on localhost. */}
      {isSecureContext && (
        <button
          type="button"
          class="small"
          onClick={() => task.run(() => navigator.clipboard.writeText(text).then(() => setCopied(text)))}
        >
          {copied === text ? "Copied" : "Copy"}
        </button>
      )}
      <Failure error={task.error} />
    </div>
  );
}

export function Curl({ call, label = "The same with curl" }: { call: Call; label?: string }) {
  // With thousands of files the command is long, so it is written only when it is looked at.
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{label}</summary>
      {open && <Command text={curl(call, Boolean(token.value))} />}
    </details>
  );
}
