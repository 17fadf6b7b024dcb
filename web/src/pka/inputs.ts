// The files on the pKa page, and how they are to be read. Fitting, predicting and validating share them.

import { computed, effect, signal } from "@preact/signals";
import type { Call, Upload } from "../api/call";
import { useGet } from "../api/hooks";
import type { Api } from "../api/types";
import { exampleFiles } from "../examples";
import { orSample } from "../ui/JobForm";
import { namesOf } from "../ui/Shelf";

export const MODELS = "v1/pka/models";

export const files = signal<Upload[]>([]);
export const measured = signal("");
export const structure = signal("");
export const nullModel = signal(false);
/** Empty for those that the server finds by itself. */
export const methods = signal<string[]>([]);
export const features = signal<string[]>([]);
export const group = signal("");

// Choices of columns do not carry over to another table.
effect(() => {
  if (files.value.length > 0) return;
  measured.value = group.value = "";
  methods.value = features.value = [];
});

export const reading = computed(() => ({
  measured: measured.value,
  methods: methods.value.join(","),
  features: features.value.join(","),
  structure: structure.value.trim(),
  "null-model": nullModel.value,
}));

export function useModels() {
  const answer = useGet<Api["ModelList"]>({ path: MODELS });
  return { answer, names: namesOf(answer.value?.models) };
}

export function onFiles(path: string, query: Call["query"]) {
  return {
    call: { path, query, parts: { files: orSample(files.value, "table.csv") } },
    lacking: files.value.length === 0 && "Add a table or predictors' files first, or run the example.",
  };
}

export const tableCall = computed(() =>
  files.value.length > 0 ? onFiles("v1/pka/table", reading.value).call : undefined,
);

/** Named so that no result can pass for one on real sites. */
export const exampleTable = async () =>
  (await exampleFiles("pka")).map(({ file }) => ({ file, path: "synthetic.csv" }));

export async function onExample(path: string, query: Call["query"]): Promise<Call> {
  return { path, query, parts: { files: await exampleTable() } };
}
