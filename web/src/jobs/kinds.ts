// What each kind of job is called, where it starts, and how its result can be downloaded.

import { member } from "../api/call";
import type { Api } from "../api/types";
import { count } from "../format";

export type Job = Api["Job"];

const JSON_FILE = { label: "JSON", format: "json", extension: "json" };
const TABLE_FILES = [{ label: "CSV", format: "csv", extension: "csv" }, JSON_FILE];
const RANKING_FILES = [
  { label: "TSV", format: "tsv", extension: "tsv" },
  JSON_FILE,
  { label: "CASP QA", format: "casp", extension: "casp.txt" },
  { label: "Rosetta", format: "rosetta", extension: "sc" },
];

export const KINDS: Record<Job["kind"], { name: string; page: string; files: (typeof JSON_FILE)[] }> = {
  rank: { name: "Ranking", page: "rank", files: RANKING_FILES },
  pack: { name: "Packing", page: "jobs", files: [JSON_FILE] },
  annotate: { name: "Annotation", page: "jobs", files: [JSON_FILE] },
  train: { name: "Training", page: "rankers", files: [JSON_FILE] },
  evaluate: { name: "Evaluation", page: "rankers", files: [JSON_FILE] },
  pka_table: { name: "pKa table", page: "pka", files: TABLE_FILES },
  pka_fit: { name: "pKa fit", page: "pka", files: TABLE_FILES },
  pka_predict: { name: "pKa predictions", page: "pka", files: TABLE_FILES },
  pka_protonate: { name: "Titration", page: "pka", files: [JSON_FILE] },
  pka_evaluate: { name: "pKa cross-validation", page: "pka", files: TABLE_FILES },
};

export const jobPath = (id: string) => member("v1/jobs", id);
export const resultCall = (job: Job, format: string) => ({
  path: `${jobPath(job.id)}/result`,
  query: { format },
});
export const isActive = ({ status }: Job) => status === "queued" || status === "running";
export const option = ({ query }: Job, name: string) => new URLSearchParams(query).get(name);

export function title(job: Job): string {
  const subject = job.label ?? option(job, "target") ?? option(job, "name") ?? job.model;
  return KINDS[job.kind].name + (subject ? `: ${subject}` : "");
}

export function inputs(job: Job): string {
  const ranker = option(job, "ranker");
  return (
    job.first_file +
    (job.files > 1 ? ` and ${count(job.files - 1, "other file")}` : "") +
    (ranker ? ` · ranker ${ranker}` : "")
  );
}
