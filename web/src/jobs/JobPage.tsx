import { useGet } from "../api/hooks";
import { Refusal } from "../api/client";
import { duration, moment } from "../format";
import { Curl, Downloads } from "../ui/buttons";
import { Card, Heading } from "../ui/layout";
import { Await, Failure } from "../ui/messages";
import { inputs, isActive, jobPath, KINDS, option, resultCall, title, type Job } from "./kinds";
import { OptionsUsed } from "./OptionsUsed";
import { Result } from "./Result";
import { CancelOrDelete, Status } from "./status";

const repeat = (job: Job) => isActive(job) && 400;

function Outcome({ job, reload }: { job: Job; reload: () => void }) {
  const back = <a href={`#/${KINDS[job.kind].page}`}>Back to the form</a>;
  if (job.status === "succeeded") {
    return (
      <>
        <Result job={job} />
        <Curl label="Fetch this result with curl" call={resultCall(job, "json")} />
        {job.expires_at && <small>This result, and its link, are kept until {moment(job.expires_at)}.</small>}
      </>
    );
  }
  if (job.error) {
    return (
      <Card title="The job failed" tools={back}>
        <Failure error={new Refusal(job.error)} />
      </Card>
    );
  }
  if (!isActive(job)) return <Card title="The job was cancelled" tools={back} />;
  return (
    <Card
      title="Working"
      about="You can close this page. The result will be at this link, and under Jobs."
      tools={<CancelOrDelete job={job} onDone={reload} />}
    >
      <div class="progress">
        <Status job={job} />
      </div>
    </Card>
  );
}

export function JobPage({ id }: { id: string }) {
  const answer = useGet({ path: jobPath(id) }, { repeat });
  const job = answer.value;
  const isDone = job?.status === "succeeded";
  const downloads = (done: Job) =>
    KINDS[done.kind].files.map(({ label, format, extension }) => ({
      label,
      call: resultCall(done, format),
      file: `${option(done, "target") ?? option(done, "name") ?? `${done.kind}-${id.slice(0, 8)}`}.${extension}`,
    }));
  return (
    <div class="stack">
      <Heading title={job ? title(job) : "Job"} tools={isDone && <Downloads downloads={downloads(job)} />}>
        {job && `${inputs(job)} · ${moment(job.created_at)}`}
        {isDone &&
          job.started_at &&
          job.finished_at &&
          ` · took ${duration(job.started_at, job.finished_at)}`}
      </Heading>
      {job && <OptionsUsed job={job} />}
      <Await answer={answer}>{(found) => <Outcome job={found} reload={answer.reload} />}</Await>
    </div>
  );
}
