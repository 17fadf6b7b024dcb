// From what was dropped or chosen to a list of uploads.

import type { Upload } from "../api/call";

/** Such as .DS_Store and .git, which come along inside folders. */
const HIDDEN = /\/\./;
/** Predictors leave gigabytes of these in their folders, where the server would pass them over. */
const BULKY = /\/.*\.(a2m|a3m|ckpt|ffdata|ffindex|h5|hhr|m8|mp4|mrc|pickle|pkl|png|pse|pt|sto)(\.gz)?$/i;
const isWanted = ({ path }: Upload) => !HIDDEN.test(path) && !BULKY.test(path);

async function walk(entry: FileSystemEntry): Promise<Upload[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Upload[][] = [];
  for (;;) {
    // A reader gives a hundred entries at a time.
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return found.flat();
    found.push(...(await Promise.all(batch.map(walk))));
  }
}

export function chosen(files: Iterable<File>): Upload[] {
  return [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file })).filter(isWanted);
}

/** Must be called during the drop: its items are gone afterwards. */
export async function dropped(transfer: DataTransfer): Promise<Upload[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.length === 0) return chosen(transfer.files);
  return (await Promise.all(entries.map(walk))).flat().filter(isWanted);
}
