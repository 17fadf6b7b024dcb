// How a structure is to be drawn, residue by residue.

export const residueKey = (chain = "", number: number | string = 0, insertion?: string | null) =>
  `${chain.trim()}:${number}${insertion?.trim() ?? ""}`;

/** By `residueKey`. Memoised: a new one is drawn afresh. */
export interface Paint {
  /** What the colours mean, for those who cannot see them. */
  label: string;
  /** The cartoon is grey where this has no colour. */
  cartoon: Map<string, string>;
  /** The residues that are also drawn atom by atom. */
  sticks?: Map<string, string>;
  describe: (key: string) => string | undefined;
}
