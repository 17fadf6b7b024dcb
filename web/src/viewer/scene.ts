// The molecule viewer. It is large, so this module is loaded only when a model is shown.

import type * as Library from "3dmol";
import bundled from "3dmol/build/3Dmol-min.js";
import type { Api } from "../api/types";
import { residueKey, type Paint } from "./paint";

const { createViewer } = bundled as typeof Library;
const UNSCORED = "#9aa4b2";

const keyOf = (atom: Library.AtomSpec) => residueKey(atom.chain, atom.resi, atom.icode);

export class Scene {
  readonly element = document.createElement("div");
  readonly #viewer: Library.GLViewer;
  #atoms = new Map<string, Library.AtomSpec[]>();

  constructor(parent: HTMLElement) {
    parent.prepend(this.element);
    this.#viewer = createViewer(this.element, {
      backgroundAlpha: 0,
      antialias: true,
      cartoonQuality: 8,
      disableFog: true,
    });
    this.#viewer.setHoverDuration(60);
  }

  show({ content, format }: Api["StructureFile"], onPoint: (key?: string) => void) {
    const viewer = this.#viewer;
    viewer.clear();
    this.#atoms = Map.groupBy(viewer.addModel(content, format).selectedAtoms({}), keyOf);
    viewer.setHoverable(
      {},
      true,
      (atom: Library.AtomSpec) => onPoint(keyOf(atom)),
      () => onPoint(),
    );
    viewer.resize();
    this.fit();
  }

  paint({ cartoon, sticks }: Paint) {
    const colours = (of?: Map<string, string>) => (atom: Library.AtomSpec) =>
      of?.get(keyOf(atom)) ?? UNSCORED;
    const predicate = (atom: Library.AtomSpec) => sticks?.has(keyOf(atom)) ?? false;
    this.#viewer.setStyle({}, { cartoon: { colorfunc: colours(cartoon), arrows: true } });
    this.#viewer.addStyle({ predicate }, { stick: { colorfunc: colours(sticks), radius: 0.3 } });
    this.#viewer.render();
  }

  highlight(key = "") {
    const atom = this.#atoms.get(key)?.find((one) => one.atom === "CA");
    this.#viewer.removeAllShapes();
    if (atom) {
      const { x = 0, y = 0, z = 0 } = atom;
      this.#viewer.addSphere({ center: { x, y, z }, radius: 1.8, color: "#d6219c" });
    }
    this.#viewer.render();
  }

  fit() {
    this.#viewer.zoomTo({ atom: "CA" }).zoom(1.15).render();
  }

  turn(degrees: number, axis: "vx" | "vy") {
    this.#viewer.rotate(degrees, axis);
  }

  zoom(factor: number) {
    this.#viewer.zoom(factor);
  }
}

let scene: Scene | undefined;

/** There is one scene, which moves: 3Dmol cannot give a WebGL context back, and browsers allow few. */
export function sceneIn(parent: HTMLElement): Scene {
  scene ??= new Scene(parent);
  parent.prepend(scene.element);
  return scene;
}
