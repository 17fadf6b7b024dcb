import { member } from "../api/call";
import { useGet } from "../api/hooks";
import type { Api } from "../api/types";
import { Heading } from "../ui/layout";
import { Await } from "../ui/messages";
import { StoredDownload } from "../ui/Shelf";
import { EnsembleResult } from "./EnsembleResult";
import { MODELS } from "./inputs";

export function ModelPage({ name }: { name: string }) {
  const answer = useGet<Api["Ensemble"]>({ path: member(MODELS, name) });
  return (
    <div class="stack">
      <Heading title={name} tools={answer.value && <StoredDownload collection={MODELS} name={name} />}>
        A pKa model
      </Heading>
      <Await answer={answer}>{(ensemble) => <EnsembleResult name={name} ensemble={ensemble} />}</Await>
    </div>
  );
}
