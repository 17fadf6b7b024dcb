interface Props {
  label: string;
  names: string[];
  chosen?: string;
  onChange: (name: string) => void;
}

/** One of a few views. */
export function Switch({ label, names, chosen, onChange }: Props) {
  return (
    <div class="switch" role="group" aria-label={label}>
      {names.map((name) => (
        <button key={name} aria-pressed={name === chosen} onClick={() => onChange(name)}>
          {name}
        </button>
      ))}
    </div>
  );
}
