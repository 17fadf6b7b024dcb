import { useGet } from "../api/hooks";
import type { Api } from "../api/types";
import { moment } from "../format";
import { route } from "../route";
import { Curl } from "../ui/buttons";
import { Card, Heading } from "../ui/layout";
import { Await } from "../ui/messages";
import { inputs, isActive, title } from "./kinds";
import { CancelOrDelete, Status } from "./status";

const repeat = ({ jobs }: Api["JobList"]) => (jobs.some(isActive) ? 700 : 5000);

export function JobsPage() {
  const cursor = route.value.options.get("cursor") ?? undefined;
  const call = { path: "v1/jobs", query: { cursor } };
  const answer = useGet(call, { repeat });
  return (
    <div class="stack narrow">
      <Heading title="Jobs">Work goes on when you close the page, and each result keeps its link.</Heading>
      <Card title={cursor ? "Older jobs" : "Latest jobs"}>
        <Await answer={answer}>
          {({ jobs, next }) => (
            <>
              {jobs.length === 0 && (
                <p class="empty">
                  No jobs yet. <a href="#/rank">Rank some models</a> or{" "}
                  <a href="#/pka">aggregate pKa predictions</a>.
                </p>
              )}
              <ul class="list">
                {jobs.map((job) => (
                  <li key={job.id}>
                    <div class="grow">
                      <a href={`#/jobs/${job.id}`}>{title(job)}</a>
                      <small>
                        {moment(job.created_at)} · {inputs(job)}
                      </small>
                    </div>
                    <Status job={job} />
                    <CancelOrDelete job={job} onDone={answer.reload} />
                  </li>
                ))}
              </ul>
              {(cursor ?? next) && (
                <div class="row">
                  {cursor && <a href="#/jobs">Latest jobs</a>}
                  {next && <a href={`#/jobs?cursor=${next}`}>Older jobs</a>}
                </div>
              )}
            </>
          )}
        </Await>
        <Curl call={call} />
      </Card>
    </div>
  );
}
