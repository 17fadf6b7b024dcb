import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Call, Upload } from "../api/call";
import { json } from "../api/client";
import { useTask } from "../api/hooks";
import type { Api } from "../api/types";
import { percent } from "../format";
import { Curl } from "./buttons";
import { Failure } from "./messages";

interface Props {
  verb: string;
  call: Call;
  /** Why the call cannot be made yet. */
  lacking?: string | false;
  example: () => Promise<Call>;
  children: ComponentChildren;
}

/** For the curl line, until there are real files to name. */
export const orSample = (uploads: Upload[], path: string) =>
  uploads.length > 0 ? uploads : [{ path, file: new Blob() }];

/** Options, and the ways to run them: as a job, on the example, or with curl. */
export function JobForm({ verb, call, lacking, example, children }: Props) {
  const task = useTask();
  const [sent, setSent] = useState(0);
  const [tried, setTried] = useState(false);
  const stop = useRef<AbortController>();
  const isShown = useRef(true);
  useEffect(() => () => void (isShown.current = false), []);

  const start = (prepare: () => Call | Promise<Call>) =>
    task.run(async () => {
      const { signal } = (stop.current = new AbortController());
      setSent(0);
      const job = await json<Api["Job"]>(await prepare(), { asJob: true, signal, onProgress: setSent });
      // A user who has moved on during the upload finds the job in the list.
      if (isShown.current) location.hash = `#/jobs/${job.id}`;
    });

  return (
    <form
      class="stack job-form"
      onSubmit={(event) => {
        event.preventDefault();
        setTried(true);
        if (!lacking) start(() => call);
      }}
    >
      {children}
      <div class="row submit">
        <button class="primary" aria-disabled={task.busy}>
          {verb}
        </button>
        <button type="button" aria-disabled={task.busy} onClick={() => start(example)}>
          Run an example
        </button>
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
      <Failure error={tried && lacking ? new Error(lacking) : task.error} />
      <Curl call={call} />
    </form>
  );
}
