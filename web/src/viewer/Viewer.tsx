import { useEffect, useRef, useState } from "preact/hooks";
import type { Api } from "../api/types";
import type { Paint } from "./paint";
import type { Scene } from "./scene";

const KEYS: Record<string, (scene: Scene) => void> = {
  ArrowLeft: (scene) => scene.turn(-15, "vy"),
  ArrowRight: (scene) => scene.turn(15, "vy"),
  ArrowUp: (scene) => scene.turn(-15, "vx"),
  ArrowDown: (scene) => scene.turn(15, "vx"),
  "+": (scene) => scene.zoom(1.2),
  "-": (scene) => scene.zoom(1 / 1.2),
};

interface Props {
  file: Api["StructureFile"];
  name: string;
  paint: Paint;
  /** A residue's key. */
  highlighted?: string;
}

export function Viewer({ file, name, paint, highlighted }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const [scene, setScene] = useState<Scene>();
  const [failed, setFailed] = useState(false);
  const [pointed, setPointed] = useState<string>();

  useEffect(() => {
    import("./scene")
      .then(({ sceneIn }) => host.current && setScene(sceneIn(host.current)))
      .catch(() => setFailed(true));
  }, []);
  useEffect(() => scene?.show(file, setPointed), [scene, file]);
  useEffect(() => scene?.paint(paint), [scene, file, paint]);
  useEffect(() => scene?.highlight(highlighted), [scene, highlighted]);

  if (failed)
    return (
      <p class="empty">The 3D view could not start. It needs WebGL; the model can still be downloaded.</p>
    );
  return (
    <div class="viewer">
      <div
        ref={host}
        class="scene"
        role="application"
        aria-label={`3D view of ${name}, coloured by ${paint.label}. Arrow keys turn it; plus and minus zoom.`}
        tabIndex={0}
        onKeyDown={(event) => {
          const act = KEYS[event.key];
          if (!act || !scene || event.ctrlKey || event.metaKey || event.altKey) return;
          event.preventDefault();
          act(scene);
        }}
      />
      <small>{paint.describe(pointed ?? "") ?? "Drag to turn, scroll to zoom"}</small>
      <button class="small" onClick={() => scene?.fit()}>
        Recentre
      </button>
    </div>
  );
}
