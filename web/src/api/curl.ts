// The shell command that makes a call. Names pass through two syntaxes: curl's -F, then the shell's.

import { address, fieldOf, rootOf, type Call, type Upload } from "./call";

/** The parts that accept archives, and so can take a folder through tar. */
const ARCHIVED = ["decoys", "targets"];

const forShell = (text: string) => (/^[\w@=./:-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`);
const forCurl = (text: string) => (/^[\w./-]+$/.test(text) ? text : `"${text.replace(/["\\]/g, "\\$&")}"`);
/** To tar, a leading - is an option and @ an archive; to curl, - is standard input. */
const asPath = (path: string) => (/^[-@]/.test(path) ? `./${path}` : path);
const isInFolder = ({ path }: Upload) => path.includes("/");

function filePart(name: string, upload: Upload): string {
  // curl would send the last component alone, and folders name structures.
  const rename = isInFolder(upload) ? `;filename=${forCurl(upload.path)}` : "";
  return `-F ${forShell(`${fieldOf(name, upload)}=@${forCurl(asPath(upload.path))}${rename}`)}`;
}

export function curl(call: Call, needsToken: boolean): string {
  const lines = [`curl ${forShell(address(call))}`];
  if (needsToken) lines.push('-H "Authorization: Bearer $MARGINAL_TOKEN"');
  let pipe = "";
  for (const [name, part] of Object.entries(call.parts ?? {})) {
    if (typeof part === "string") {
      if (part) lines.push(`--form-string ${forShell(`${name}=${part}`)}`);
      continue;
    }
    const isPiped = (upload: Upload) => ARCHIVED.includes(name) && isInFolder(upload);
    const folders = [...new Set(part.filter(isPiped).map(rootOf))];
    if (folders.length > 0) {
      pipe = `tar -czf - ${folders.map(asPath).map(forShell).join(" ")} |\n`;
      lines.push(`-F '${name}=@-;filename=${name}.tar.gz'`);
    }
    for (const upload of part) if (!isPiped(upload)) lines.push(filePart(name, upload));
  }
  return pipe + lines.join(" \\\n  ");
}
