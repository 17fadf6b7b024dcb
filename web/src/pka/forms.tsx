// Fitting a model, and predicting with one.

import { signal } from "@preact/signals";
import { member } from "../api/call";
import { send } from "../api/client";
import type { Api } from "../api/types";
import { Select, Tick, withChosen, type Options } from "../ui/fields";
import { JobForm } from "../ui/JobForm";
import { Card, More } from "../ui/layout";
import { freeName, nameConflict, NameField, namesOf } from "../ui/Shelf";
import { features, MODELS, onExample, onFiles, reading } from "./inputs";

export const ESTIMATORS: Options<Api["Estimator"]> = [
  ["default", "Default"],
  ["bic", "BIC, as published"],
];

export const estimatorConflict = (chosen: Api["Estimator"]) =>
  chosen === "bic" &&
  features.value.length > 0 &&
  "BIC takes no features. Untick them, or choose the default estimator.";

const name = signal("");
/** Empty for the newest. */
const model = signal("");
const estimator = signal<Api["Estimator"]>("default");

export function FitForm({ models }: { models: string[] }) {
  const otherwise = freeName("model", models);
  return (
    <Card title="Fit" about="Weighs the methods on the measured sites, and stores the model.">
      <JobForm
        verb="Fit"
        onStart={() => (model.value = name.value = "")}
        {...onFiles(MODELS, { name: name.value || otherwise, estimator: estimator.value, ...reading.value })}
        conflict={nameConflict(name.value, models) || estimatorConflict(estimator.value)}
        example={() => onExample(MODELS, { name: freeName("example", models), estimator: estimator.value })}
      >
        <Select label="Estimator" state={estimator} options={ESTIMATORS} />
        <NameField state={name} otherwise={otherwise} />
      </JobForm>
    </Card>
  );
}

const level = signal("0.9");
const partial = signal(false);

export function predictWith(stored: string) {
  model.value = stored;
  location.hash = "#/pka";
}

/** No stored name has a space. */
const BUILT_IN = "Built in: for structures, PROPKA and pKAI";

const predictPath = (stored: string) =>
  stored === BUILT_IN ? "v1/pka/predict" : `${member(MODELS, stored)}/predict`;

export function PredictForm({ models: stored }: { models: Api["StoredFile"][] }) {
  const newestFirst = stored.toSorted((a, b) => (b.stored_at ?? "").localeCompare(a.stored_at ?? ""));
  const models = namesOf(newestFirst);
  const chosen = model.value || (models[0] ?? BUILT_IN);
  const { measured, structure } = reading.value;
  const query = { level: level.value, partial: partial.value, measured, structure };
  const job = onFiles(predictPath(chosen), query);
  const example = async () => {
    if (!models.includes("example")) await send(await onExample(MODELS, { name: "example" }));
    return onExample(predictPath("example"), { level: level.value });
  };
  return (
    <Card title="Predict" about="Gives every site one pKa and an interval.">
      <JobForm verb="Predict" {...job} example={example}>
        <Select label="Model" state={model} options={withChosen([...models, BUILT_IN], chosen)} />
        <Select
          label="Interval"
          state={level}
          options={[
            ["0.5", "50%"],
            ["0.8", "80%"],
            ["0.9", "90%"],
            ["0.95", "95%"],
            ["0.99", "99%"],
          ]}
        />
        <More label="More options">
          <Tick
            label="Allow absent methods"
            state={partial}
            hint="Goes on when some of the model's methods are in no file."
          />
        </More>
      </JobForm>
    </Card>
  );
}
