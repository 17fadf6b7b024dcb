import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { access } from "../api/access";
import type { Call, Upload } from "../api/call";
import { json } from "../api/client";
import { useTask } from "../api/hooks";
import type { Api } from "../api/types";
import type { Selection } from "../files/selection";
import { percent } from "../format";
import { Curl } from "./buttons";
import { Failure } from "./messages";

interface Props {
  verb: string;
  call: Call;
  /** Why the call cannot be made yet. */
  lacking?: string | false;
  /** Why the choices cannot go together, which is said at once. */
  conflict?: string | false;
  /** The files that it uses. */
  selection: Selection;
  onStart?: () => void;
  example: () => Promise<Call>;
  /** By their buttons' labels. */
  otherExamples?: Record<string, () => Promise<Call>>;
  children: ComponentChildren;
}

/** For the curl line, until there are real files to name. */
export const orSample = (uploads: Upload[], path: string) =>
  uploads.length > 0 ? uploads : [{ path, file: new Blob() }];

/** Options, and the ways to run them: as a job, on the example, or with curl. */
export function JobForm({
  verb,
  call,
  lacking,
  conflict = false,
  selection,
  onStart,
  example,
  otherExamples,
  children,
}: Props) {
  const task = useTask();
  const [sent, setSent] = useState(0);
  const [tried, setTried] = useState(false);
  const stop = useRef<AbortController>();
  const isShown = useRef(true);
  useEffect(() => () => void (isShown.current = false), []);
  const isBarred = access.value?.may_write === false;
  const obstacle = conflict || (tried && lacking);

  const start = (prepare: () => Call | Promise<Call>) =>
    task.run(async () => {
      const { signal } = (stop.current = new AbortController());
      setSent(0);
      const made = await prepare();
      const job = await json<Api["Job"]>(made, { asJob: true, signal, onProgress: setSent });
      if (made === call) selection.markUsed();
      onStart?.();
      // A user who has moved on during the upload finds the job in the list.
      if (isShown.current) location.hash = `#/jobs/${job.id}`;
    });

  return (
    <form
      class="stack job-form"
      onSubmit={(event) => {
        event.preventDefault();
        setTried(true);
        if (!lacking && !conflict) start(() => call);
      }}
    >
      {children}
      <div class="row submit">
        <button class="primary" disabled={isBarred} aria-disabled={task.busy}>
          {verb}
        </button>
        {Object.entries({ "Run an example": example, ...otherExamples }).map(([label, prepare]) => (
          <button
            key={label}
            type="button"
            disabled={isBarred}
            aria-disabled={task.busy}
            onClick={() => start(prepare)}
          >
            {label}
          </button>
        ))}
      </div>
      {task.busy && (
        <div class="row" role="status">
          <progress value={sent} aria-label="Upload" />
          <span class="muted">Uploading {percent(sent)}</span>
          <button type="button" class="small" onClick={() => stop.current?.abort()}>
            Stop
          </button>
        </div>
      )}
      <Failure error={obstacle ? new Error(obstacle) : task.error} />
      <Curl call={call} />
    </form>
  );
}
