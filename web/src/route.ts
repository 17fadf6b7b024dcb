// Where the user is. It lives in the link's fragment, so that every page survives a reload.

import { signal } from "@preact/signals";

function read() {
  const [path = "", search] = location.hash.replace(/^#\/?/, "").split("?");
  const [page = "", item = ""] = path.split("/");
  return { page: page || "rank", item, options: new URLSearchParams(search) };
}

export const route = signal(read());
addEventListener("hashchange", () => (route.value = read()));

let writing: ReturnType<typeof setTimeout> | undefined;

/** Records choices in the link without adding to the history. */
export function setOptions(choices: Record<string, string>) {
  const { page, item } = route.value;
  const options = new URLSearchParams(choices);
  const chosen = (route.value = { page, item, options });
  // Browsers ration changes to the address, and a held arrow key would use them up.
  clearTimeout(writing);
  writing = setTimeout(() => {
    if (route.value === chosen) history.replaceState(null, "", `#/${page}/${item}?${options.toString()}`);
  }, 100);
}
