import { sentence } from "../format";

const NAMES: Record<string, string> = {
  lj_attraction: "Lennard-Jones attraction",
  lj_repulsion: "Lennard-Jones repulsion",
  hydrogen_bond: "Hydrogen bonds",
  long_range_hydrogen_bond: "Long-range hydrogen bonds",
};

export const termName = (key: string) => NAMES[key] ?? sentence(key.replaceAll("_", " "));
