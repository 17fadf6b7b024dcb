import { useGet } from "../api/hooks";
import type { Api } from "../api/types";
import { EnsembleResult } from "../pka/EnsembleResult";
import { JoinedTable } from "../pka/JoinedTable";
import { PredictionsResult } from "../pka/PredictionsResult";
import { StudyResult } from "../pka/StudyResult";
import { TitrationResult } from "../pka/TitrationResult";
import { EvaluationResult } from "../rankers/EvaluationResult";
import { RankerResult } from "../rankers/RankerResult";
import { BatchResult } from "../ranking/BatchResult";
import { RankingResult } from "../ranking/RankingResult";
import { Downloads } from "../ui/buttons";
import { Card } from "../ui/layout";
import { Await } from "../ui/messages";
import { jobPath, option, resultCall, type Job } from "./kinds";

/** The specification cannot say that a result's type follows from its job's kind. */
function view(job: Job, result: unknown) {
  const name = option(job, "name") ?? "";
  switch (job.kind) {
    case "rank": {
      const ranked = result as Api["Ranking"] | Api["Rankings"];
      const path = jobPath(job.id);
      return "targets" in ranked ? (
        <BatchResult batch={ranked} job={path} />
      ) : (
        <RankingResult ranking={ranked} job={path} />
      );
    }
    case "train":
      return <RankerResult name={name} ranker={result as Api["RankerFile"]} />;
    case "evaluate":
      return <EvaluationResult evaluation={result as Api["Evaluation"]} job={job} />;
    case "pka_table":
      return (
        <Card title="How the files were read">
          <JoinedTable table={result as Api["Joined"]} />
        </Card>
      );
    case "pka_fit":
      return <EnsembleResult name={name} ensemble={result as Api["Ensemble"]} />;
    case "pka_predict":
      return <PredictionsResult result={result as Api["Predictions"]} />;
    case "pka_evaluate":
      return <StudyResult study={result as Api["Study"]} />;
    case "pka_protonate":
      return <TitrationResult structure={result as Api["Protonation"]} name={job.first_file} />;
    case "pack":
    case "annotate": {
      const { format } = result as Api["StructureFile"];
      const file = {
        label: format.toUpperCase(),
        call: resultCall(job, format),
        file: `${job.kind}.${format}`,
      };
      return <Card title="The structure is ready" tools={<Downloads downloads={[file]} />} />;
    }
  }
}

export function Result({ job }: { job: Job }) {
  return <Await answer={useGet(resultCall(job, "json"))}>{(result) => view(job, result)}</Await>;
}
