// Form controls. Each edits a signal that outlives its page, so a failed job loses nothing typed.

import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

interface Labelled<T> {
  label: string;
  hint?: string;
  state: Signal<T>;
}

type Linked = { id: string; "aria-describedby"?: string };

function Field(props: {
  label: string;
  hint?: string;
  tick?: boolean;
  children: (link: Linked) => ComponentChildren;
}) {
  const id = useId();
  const { label, hint, tick, children } = props;
  return (
    <div class={tick ? "field tick" : "field"}>
      <label for={id}>{label}</label>
      {children({ id, "aria-describedby": hint && `${id}-hint` })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

interface Constraints {
  type?: "password" | "number";
  placeholder?: string;
  pattern?: string;
  required?: boolean;
  min?: number;
  max?: number;
  step?: "any";
}

export function TextField({ label, hint, state, ...constraints }: Labelled<string> & Constraints) {
  return (
    <Field label={label} hint={hint}>
      {(link) => (
        <input
          {...link}
          {...constraints}
          autocomplete="off"
          spellcheck={false}
          value={state.value}
          onInput={(event) => (state.value = event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

export function TextArea({ label, hint, state }: Labelled<string>) {
  return (
    <Field label={label} hint={hint}>
      {(link) => (
        <textarea
          {...link}
          rows={3}
          spellcheck={false}
          value={state.value}
          onInput={(event) => (state.value = event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

export type Options<T extends string = string> = readonly (readonly [value: T, label: string])[];

export const plainOptions = (values: string[]): Options => values.map((value) => [value, value]);

/** The value, if it is still among the options; otherwise the first of them. */
export const among = (value: string, options: string[]) => (options.includes(value) ? value : options[0]);

/** A choice stays on show when its list has failed to load or has lost it, so that no other is used unasked. */
export const withChosen = (names: string[], chosen: string) => plainOptions([...new Set([...names, chosen])]);

export function Select<T extends string>({
  label,
  hint,
  state,
  options,
}: Labelled<T> & { options: Options<T> }) {
  const values = options.map(([value]) => value);
  return (
    <Field label={label} hint={hint}>
      {(link) => (
        <select
          {...link}
          value={among(state.value, values)}
          onChange={(event) => (state.value = event.currentTarget.value as T)}
        >
          {options.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function Tick({ label, hint, state }: Labelled<boolean>) {
  return (
    <Field label={label} hint={hint} tick>
      {(link) => (
        <input
          {...link}
          type="checkbox"
          checked={state.value}
          onChange={(event) => (state.value = event.currentTarget.checked)}
        />
      )}
    </Field>
  );
}

interface ChipsProps {
  label: string;
  names: string[];
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

/** Any number of some names. */
export function Chips({ label, names, chosen, onChange }: ChipsProps) {
  const toggle = (toggled: string) =>
    onChange(names.filter((name) => chosen.includes(name) !== (name === toggled)));
  return (
    <fieldset class="chips">
      <legend>{label}</legend>
      {names.map((name) => (
        <label key={name}>
          <input type="checkbox" checked={chosen.includes(name)} onChange={() => toggle(name)} />
          {name}
        </label>
      ))}
    </fieldset>
  );
}
