// The files in a drop zone, and the choices that were made for them.

import { batch, signal, type Signal } from "@preact/signals";
import { rootOf, type Upload } from "../api/call";

/** A choice that makes sense only with the files that it was made for. */
interface Dependent {
  /** Notes its value, and gives a way to bring that back and to tell whether it still holds. */
  remember: () => { restore: () => void; isUnchanged: () => boolean };
  reset: () => void;
}

async function compare(earlier: Blob, later: Blob): Promise<"same" | "stale" | "different"> {
  try {
    // Browsers refuse to read a file that was saved again after it was chosen.
    await earlier.slice(0, 1).arrayBuffer();
    if (earlier.size !== later.size) return "different";
    const [a, b] = [new Uint8Array(await earlier.arrayBuffer()), new Uint8Array(await later.arrayBuffer())];
    return a.every((byte, at) => byte === b[at]) ? "same" : "different";
  } catch {
    return "stale";
  }
}

/** A browser does not tell where a file came from, so two runs' files may have one name. Both stay. */
async function merged(before: Upload[], added: Upload[]) {
  const all = new Map(before.map((upload) => [upload.path, upload]));
  const clashing = new Set<string>();
  for (const upload of added) {
    const earlier = all.get(upload.path);
    if (earlier && (await compare(earlier.file, upload.file)) === "different") clashing.add(rootOf(upload));
  }
  const roots = new Set(before.map(rootOf));
  let copy = 2;
  while ([...clashing].some((root) => roots.has(`(${copy}) ${root}`))) copy++;
  // All the drop's loose files are marked alike, so that a model and its confidence file still pair.
  const isLoose = (upload: Upload) => !upload.path.includes("/");
  const marksLoose = added.some((upload) => isLoose(upload) && clashing.has(upload.path));
  for (const upload of added) {
    const isMarked = clashing.has(rootOf(upload)) || (marksLoose && isLoose(upload));
    const path = isMarked ? `(${copy}) ${upload.path}` : upload.path;
    all.set(path, { ...all.get(path), ...upload, path });
  }
  return { uploads: [...all.values()], mark: clashing.size > 0 && `(${copy})` };
}

export class Selection {
  readonly uploads = signal<Upload[]>([]);
  /** What the last drop did besides adding files, and how to take that back. */
  readonly remark = signal<{ text: string; undo?: () => Promise<void> }>();
  readonly #dependents: Dependent[] = [];
  /** Set once a job has used the files: the next drop then starts afresh. */
  #used?: ReturnType<Dependent["remember"]>[];

  /** Makes `state` go back to its present value when the files go. */
  tie<T>(state: Signal<T>): Signal<T> {
    const initial = state.peek();
    this.#dependents.push({
      reset: () => (state.value = initial),
      remember: () => {
        const value = state.peek();
        return { restore: () => (state.value = value), isUnchanged: () => state.peek() === value };
      },
    });
    return state;
  }

  set(uploads: Upload[]) {
    batch(() => {
      this.uploads.value = uploads;
      this.remark.value = this.#used = undefined;
      if (uploads.length === 0) for (const dependent of this.#dependents) dependent.reset();
    });
  }

  markUsed() {
    this.remark.value = undefined;
    if (this.uploads.peek().length > 0) this.#used = this.#dependents.map((one) => one.remember());
  }

  async add(added: Upload[]) {
    const [before, used] = [this.uploads.peek(), this.#used];
    const { uploads, mark } = await merged(used ? [] : before, added);
    batch(() => {
      this.set(uploads);
      if (mark)
        this.remark.value = {
          text: `Some names were taken by other files, so the new ones begin with ${mark}.`,
        };
      if (!used) return;
      // What has been chosen since the job is meant for the new files.
      const outdated = used.filter((value) => value.isUnchanged());
      used.forEach((value, index) => outdated.includes(value) && this.#dependents[index]?.reset());
      const undo = () => {
        this.set(before);
        for (const value of outdated) value.restore();
        return this.add(added);
      };
      this.remark.value = {
        text: "These take the place of the last job's files, and of the choices made for them.",
        undo,
      };
    });
  }
}
