// The example inputs, which the binary holds.

import type { Upload } from "./api/call";
import { json } from "./api/client";

/** The files in a folder of examples/, named as if it had been opened and its contents dropped. */
export async function exampleFiles(folder: string): Promise<Upload[]> {
  const texts = await json<Record<string, string>>({ path: "examples.json" });
  return Object.entries(texts)
    .filter(([path]) => path.startsWith(`${folder}/`))
    .map(([path, text]) => ({ path: path.slice(folder.length + 1), file: new Blob([text]) }));
}
