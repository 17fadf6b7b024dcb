// Fitting a model, and predicting with one.

import { signal } from "@preact/signals";
import { member } from "../api/call";
import { send } from "../api/client";
import type { Api } from "../api/types";
import { among, plainOptions, Select, Tick, type Options } from "../ui/fields";
import { JobForm } from "../ui/JobForm";
import { Card, More } from "../ui/layout";
import { freeName, NameField } from "../ui/Shelf";
import { MODELS, onExample, onFiles, reading } from "./inputs";

export const ESTIMATORS: Options<Api["Estimator"]> = [
  ["default", "Default"],
  ["bic", "BIC, as published"],
];

const name = signal("");
const estimator = signal<Api["Estimator"]>("default");

export function FitForm({ models }: { models: string[] }) {
  const otherwise = freeName("model", models);
  return (
    <Card title="Fit" about="Weighs the methods on the measured sites, and stores the model.">
      <JobForm
        verb="Fit"
        {...onFiles(MODELS, { name: name.value || otherwise, estimator: estimator.value, ...reading.value })}
        example={() => onExample(MODELS, { name: freeName("example", models), estimator: estimator.value })}
      >
        <Select label="Estimator" state={estimator} options={ESTIMATORS} />
        <NameField state={name} otherwise={otherwise} />
      </JobForm>
    </Card>
  );
}

const model = signal("");
const level = signal("0.9");
const partial = signal(false);

export function predictWith(stored: string) {
  model.value = stored;
  location.hash = "#/pka";
}

const predictPath = (stored: string) => `${member(MODELS, stored)}/predict`;

export function PredictForm({ models }: { models: string[] }) {
  const { measured, structure } = reading.value;
  const query = { level: level.value, partial: partial.value, measured, structure };
  const job = onFiles(predictPath(among(model.value, models) ?? "NAME"), query);
  const example = async () => {
    if (!models.includes("example")) await send(await onExample(MODELS, { name: "example" }));
    return onExample(predictPath("example"), { level: level.value });
  };
  return (
    <Card title="Predict" about="Gives every site one pKa and an interval, from a stored model.">
      <JobForm
        verb="Predict"
        call={job.call}
        lacking={job.lacking || (models.length === 0 && "Fit a model first.")}
        example={example}
      >
        <Select
          label="Model"
          state={model}
          options={models.length > 0 ? plainOptions(models) : [["", "None yet: fit one first"]]}
        />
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
