// What went wrong, what was left out, and what is still on its way.

import type { ComponentChildren } from "preact";
import { Refusal } from "../api/client";
import type { Answer } from "../api/hooks";
import type { Api } from "../api/types";
import { count } from "../format";
import { Card, Scroller } from "./layout";
import { explain, inPageWords } from "./wording";

/** The server's messages put options' names in backticks. */
const withCode = (message: string) =>
  inPageWords(message)
    .split(/`([\w-]+)`/)
    .map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));

function Reasons({ rejected }: { rejected: Api["Rejected"][] }) {
  return (
    <Scroller label="Reasons">
      <ul class="reasons">
        {rejected.map(({ name, reason }, index) => (
          <li key={index}>
            <strong>{name}</strong> {withCode(reason)}
          </li>
        ))}
      </ul>
    </Scroller>
  );
}

export function Failure({ error, children }: { error?: Error; children?: ComponentChildren }) {
  if (!error) return null;
  return (
    <div class="notice failure" role="alert">
      <p>{withCode(explain(error))}</p>
      {error instanceof Refusal && error.rejected.length > 0 && <Reasons rejected={error.rejected} />}
      {children}
    </div>
  );
}

export function LeftOut({ rejected, noun }: { rejected: Api["Rejected"][]; noun: string }) {
  if (rejected.length === 0) return null;
  return (
    <Card title={`${count(rejected.length, noun)} left out`}>
      <Reasons rejected={rejected} />
    </Card>
  );
}

export function Notes({ notes }: { notes: string[] }) {
  if (notes.length === 0) return null;
  return (
    <ul class="notice" aria-label="Notes">
      {notes.map((note, index) => (
        <li key={index}>{withCode(note)}</li>
      ))}
    </ul>
  );
}

export function Await<T>({
  answer,
  children,
}: {
  answer: Answer<T>;
  children: (value: T) => ComponentChildren;
}) {
  if (answer.error) {
    return (
      <Failure error={answer.error}>
        <button type="button" onClick={answer.reload}>
          Try again
        </button>
      </Failure>
    );
  }
  if (answer.value !== undefined) return <>{children(answer.value)}</>;
  return (
    <p class="empty waiting" role="status">
      Loading…
    </p>
  );
}
