// The files on the pKa page, and how they are to be read. Fitting, predicting and validating share them.

import { computed, signal } from "@preact/signals";
import type { Call } from "../api/call";
import { useGet } from "../api/hooks";
import type { Api } from "../api/types";
import { exampleFiles } from "../examples";
import { Selection } from "../files/selection";
import { orSample } from "../ui/JobForm";
import { namesOf } from "../ui/Shelf";

export const MODELS = "v1/pka/models";

export const files = new Selection();
export const measured = files.tie(signal(""));
export const structure = files.tie(signal(""));
export const nullModel = files.tie(signal(false));
export const features = files.tie(signal<string[]>([]));
export const group = files.tie(signal(""));
/** The methods that the server finds by itself. */
const foundMethods = signal<string[]>([]);
/** Those of them that are unticked, and other columns that are ticked. Files added later keep theirs. */
export const toggledMethods = files.tie(signal<string[]>([]));

/** The names that are in just one of the two. */
const differing = (some: string[], others: string[]) =>
  [...new Set([...some, ...others])].filter((name) => some.includes(name) !== others.includes(name));

export function setFoundMethods(table: Api["Joined"]) {
  const found = table.methods.filter((name) => name !== "null_model" || !nullModel.peek());
  const columns = table.files.flatMap((file) => file.ignored.map(({ column }) => column));
  const toggled = toggledMethods.peek();
  const remaining = toggled.filter((name) => found.includes(name) || columns.includes(name));
  foundMethods.value = found;
  if (remaining.length < toggled.length) toggledMethods.value = remaining;
}

export function chooseMethods(chosen: string[]) {
  const found = foundMethods.value;
  if (chosen.length > 0) toggledMethods.value = differing(found, chosen);
}

export const methods = computed(() => differing(foundMethods.value, toggledMethods.value));

const layout = computed(() => ({
  measured: measured.value,
  features: features.value.join(","),
  structure: structure.value.trim(),
  "null-model": nullModel.value,
}));

export const reading = computed(() => ({
  ...layout.value,
  methods: toggledMethods.value.length > 0 ? methods.value.join(",") : "",
}));

export function useModels() {
  const answer = useGet<Api["ModelList"]>({ path: MODELS });
  return { answer, names: namesOf(answer.value?.models) };
}

/** In a folder, JSON is some program's own, and the command passes it over. */
const uploads = computed(() => files.uploads.value.filter(({ path }) => !/\/.*\.json$/i.test(path)));

export function onFiles(path: string, query: Call["query"]) {
  return {
    call: { path, query, parts: { files: orSample(uploads.value, "table.csv") } },
    selection: files,
    lacking: uploads.value.length === 0 && "Add a table or predictors' files first, or run the example.",
  };
}

const tableOf = (query: Call["query"]) =>
  uploads.value.length > 0 ? onFiles("v1/pka/table", query).call : undefined;

/** The table with every method, and, if some are toggled, with the chosen ones. */
export const wholeTableCall = computed(() => tableOf(layout.value));
export const chosenTableCall = computed(() => (reading.value.methods ? tableOf(reading.value) : undefined));

/** Named so that no result can pass for one on real sites. */
export const exampleTable = async () =>
  (await exampleFiles("pka"))
    .filter(({ path }) => path.endsWith(".csv"))
    .map(({ file }) => ({ file, path: "synthetic.csv" }));

export async function onExample(path: string, query: Call["query"]): Promise<Call> {
  return { path, query, parts: { files: await exampleTable() } };
}
