// A request as data, so that the one that is sent and the curl line that is shown cannot differ.

/** A file, with its path below whatever was dropped. */
export interface Upload {
  path: string;
  file: Blob;
  /** The name to give the method in a pKa predictor's file. */
  method?: string;
}

export type Query = Record<string, string | boolean | undefined>;

export interface Call {
  method?: "POST" | "DELETE";
  /** Relative to the page. */
  path: string;
  query?: Query;
  /** Multipart parts, by name. */
  parts?: Record<string, Upload[] | string>;
}

/** Options that are empty or off are left to the server's defaults. */
export function address({ path, query = {} }: Call): string {
  const url = new URL(path, document.baseURI);
  for (const [name, value] of Object.entries(query)) {
    if (value) url.searchParams.set(name, String(value));
  }
  return url.href;
}

export const fieldOf = (name: string, { method }: Upload) => (method ? `${name}.${method}` : name);

export function body({ parts }: Call): FormData | null {
  if (!parts) return null;
  const form = new FormData();
  for (const [name, part] of Object.entries(parts)) {
    if (typeof part !== "string") for (const one of part) form.append(fieldOf(name, one), one.file, one.path);
    else if (part) form.append(name, part);
  }
  return form;
}

/** The path of one job, ranker or model. */
export const member = (collection: string, name: string) => `${collection}/${encodeURIComponent(name)}`;

/** The file or folder that the user chose, of which this upload is part. */
export const rootOf = ({ path }: Upload) => path.split("/", 1)[0] ?? path;
