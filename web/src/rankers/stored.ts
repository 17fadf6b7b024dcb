import { useGet } from "../api/hooks";
import type { Api } from "../api/types";
import { namesOf } from "../ui/Shelf";

export const RANKERS = "v1/rankers";

export function useRankers() {
  const answer = useGet<Api["RankerList"]>({ path: RANKERS });
  return { answer, names: answer.value ? namesOf(answer.value.rankers) : ["default"] };
}
