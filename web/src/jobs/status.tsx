import { sentence, whole } from "../format";
import { DeleteButton } from "../ui/buttons";
import { isActive, jobPath, title, type Job } from "./kinds";

export function Status({ job: { status, progress } }: { job: Job }) {
  if (status !== "running") return <span class={`status ${status}`}>{sentence(status)}</span>;
  const { stage = "running", done = 0, total = 0 } = progress ?? {};
  return (
    <span class="row">
      {/* The key makes a new element: one that has had a value cannot be made indeterminate again. */}
      {total > 0 ? (
        <progress key="known" value={done} max={total} aria-label="Progress" />
      ) : (
        <progress key="unknown" aria-label="Progress" />
      )}
      <small>
        {sentence(stage)}
        {total > 0 ? ` ${whole(done)} of ${whole(total)}` : done > 0 && ` ${whole(done)}`}
      </small>
    </span>
  );
}

export function CancelOrDelete({ job, onDone }: { job: Job; onDone: () => void }) {
  return (
    <DeleteButton
      verb={isActive(job) ? "Cancel" : "Delete"}
      what={`the job “${title(job)}”`}
      path={jobPath(job.id)}
      onDone={onDone}
    />
  );
}
