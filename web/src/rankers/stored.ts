import { useGet } from "../api/hooks";
import type { Api } from "../api/types";
import { namesOf } from "../ui/Shelf";

export const RANKERS = "v1/rankers";

export function useRankers() {
  const answer = useGet<Api["RankerList"]>({ path: RANKERS });
  return { answer, names: namesOf(answer.value?.rankers) };
}
