import { labelOf } from "../ui/wording";
import type { Job } from "./kinds";

/** The options that made a result, under the labels of their controls. */
export function OptionsUsed({ job }: { job: Job }) {
  const given = [...new URLSearchParams(job.query)].filter(
    ([name]) => !["format", "label", "name", "target"].includes(name),
  );
  const text = ([name, value]: [string, string]) =>
    (labelOf(name) ?? name) + (["", "true"].includes(value) ? "" : `: ${value.replaceAll(",", ", ")}`);
  return (
    <ul class="tags" aria-label="Options">
      {job.model && <li>Model: {job.model}</li>}
      {given.map((option, index) => (
        <li key={index}>{text(option)}</li>
      ))}
      {given.length === 0 && <li>Default options</li>}
    </ul>
  );
}
