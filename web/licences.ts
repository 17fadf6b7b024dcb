// Writes the licence of every library that ends up in the bundle.

import { readdirSync, readFileSync } from "node:fs";
import type { Plugin } from "vite";

/** 3Dmol comes already bundled with these. */
const INSIDE_3DMOL = ["iobuffer", "netcdfjs", "pako", "upng-js"];

function credit(name: string): string {
  const folder = `${import.meta.dirname}/node_modules/${name}`;
  const { version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8")) as { version: string };
  const file = readdirSync(folder).find((entry) => /^licen[sc]e/i.test(entry));
  if (!file) throw new Error(`${name} has no licence file`);
  return `${name} ${version}\n${"=".repeat(72)}\n${readFileSync(`${folder}/${file}`, "utf8").trim()}\n`;
}

export function licences(): Plugin {
  return {
    name: "licences",
    generateBundle(_, bundle) {
      const modules = Object.values(bundle).flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
      const bundled = modules.flatMap((id) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(id)?.[1] ?? []);
      const credits = [...new Set([...bundled, ...INSIDE_3DMOL])].sort().map(credit);
      this.emitFile({
        type: "asset",
        fileName: "assets/licences.txt",
        source: ["Marginal's dashboard includes these libraries.\n", ...credits].join("\n\n"),
      });
    },
  };
}
