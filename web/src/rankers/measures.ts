/** Each one's key in a result, its label, and what it is. */
export const MEASURES = [
  ["native_rank", "Native's rank", "1 is best"],
  ["gdt_ts_loss", "GDT_TS loss", "The best model's GDT_TS less the pick's, in points of 100"],
  ["rmsd_loss", "RMSD loss (Å)", "The pick's RMSD less the closest model's"],
  ["pearson", "Pearson", "With GDT_TS; higher is better"],
  ["spearman", "Spearman", "With GDT_TS; higher is better"],
] as const;
