import { member } from "../api/call";
import { useGet } from "../api/hooks";

interface Props {
  label: string;
  collection: string;
  name: string;
  /** The names in the collection. */
  names: string[];
  /** The ranker or model on the page. */
  shown: unknown;
  onUse: (name: string) => void;
}

function IfStillStored({ label, collection, name, shown, onUse }: Props) {
  const { value } = useGet({ path: member(collection, name) });
  if (value === undefined) return null;
  if (JSON.stringify(value) !== JSON.stringify(shown))
    return <small>The name {name} has since been given to another. Download this one to keep it.</small>;
  return (
    <button class="primary small" onClick={() => onUse(name)}>
      {label}
    </button>
  );
}

/** Work goes by name, so it is offered only while the name still holds what is shown. */
export function UseStored(props: Props) {
  return props.names.includes(props.name) ? <IfStillStored {...props} /> : null;
}
