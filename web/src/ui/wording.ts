// The server speaks of parameters and routes; the page has controls.

import { READ_ONLY } from "../api/access";
import { Refusal } from "../api/client";

/** The label of each parameter's control. */
export const LABELS = {
  class: "Classes of methods",
  confidence: "Use the predictor's confidence",
  cost: "Cost",
  each: "Each folder is a target",
  estimator: "Estimator",
  features: "Features",
  fit: "Weights to learn",
  from: "Start from",
  group: "Keep together",
  level: "Interval",
  loss: "Loss",
  measured: "Column of measurements",
  methods: "Methods",
  mixed: "Compare different sequences",
  "null-model": "Add the null model",
  partial: "Allow absent methods",
  partners: "Partners",
  ph: "pH",
  pool: "Use the pool's consensus",
  ranker: "Ranker",
  seed: "Seed",
  sequence: "Target's sequence",
  splits: "Splits",
  structure: "Structure",
  truth: "Judge models by",
};

export const labelOf = (parameter: string) =>
  new Map(Object.entries(LABELS)).get(parameter.replaceAll("_", "-"));

export const inPageWords = (message: string) =>
  message
    .replace(/`([\w-]+)`/g, (quoted, name: string) => (labelOf(name) ? `“${labelOf(name) ?? ""}”` : quoted))
    .replace("give them as NAME=FILE", "name one in the box beside its file");

export const isTaken = (name: string) =>
  `The name ${name} is taken. Choose another, or delete the one that has it.`;

export function explain(error: Error): string {
  const status = error instanceof Refusal ? error.status : undefined;
  const [, taken] = /\/([\w.-]+) exists;/.exec(error.message) ?? [];
  const [, absent] = /^nothing is stored as "(.*)";/.exec(error.message) ?? [];
  if (status === 401) return "This server needs a token. Sign in at the top of the page.";
  if (status === 403 && error.message.includes("read-only")) return READ_ONLY;
  if (status === 409 && taken) return isTaken(taken);
  if (status === 404 && absent) return `Nothing is stored as ${absent}. It may have been deleted.`;
  return inPageWords(error.message);
}
