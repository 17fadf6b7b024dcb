// The predictor's aligned error, as AlphaFold DB draws it.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { fixed } from "../format";
import { Legend } from "../plots/Figure";
import { nameOf, type Residue } from "./shading";

/** In ångströms: predictors give no more. */
const WORST = 32;
const SURE = [0, 68, 27];
const UNSURE = [247, 252, 245];

const shade = (error: number) =>
  SURE.map((sure, k) => sure + ((UNSURE[k] ?? 0) - sure) * Math.min(1, error / WORST));

export function Pae({ pae, residues }: { pae: number[][]; residues: Residue[] }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [pointed, setPointed] = useState<string>();
  const size = pae.length;
  useLayoutEffect(() => {
    const image = new ImageData(size, size);
    pae.forEach((row, i) =>
      row.forEach((error, j) => image.data.set([...shade(error), 255], 4 * (i * size + j))),
    );
    canvas.current?.getContext("2d")?.putImageData(image, 0, 0);
  }, [pae, size]);

  const onPointerMove = ({ offsetX, offsetY }: PointerEvent) => {
    const index = (offset: number) => Math.floor((offset * size) / (canvas.current?.clientWidth ?? 1));
    const [i, j] = [index(offsetY), index(offsetX)];
    const [aligned, scored] = [residues[i], residues[j]];
    setPointed(
      aligned && scored && `${nameOf(scored)}, aligned on ${nameOf(aligned)}: ${fixed(pae[i]?.[j], 1)} Å`,
    );
  };
  const starts = residues.flatMap(({ chain }, at) =>
    residues[at - 1]?.chain === chain ? [] : { chain, at: `${(100 * at) / size}%` },
  );
  return (
    <figure class="pae">
      <div>
        <canvas
          ref={canvas}
          width={size}
          height={size}
          role="img"
          aria-label="Predicted aligned error"
          onPointerMove={onPointerMove}
          onPointerLeave={() => setPointed(undefined)}
        />
        {starts.map(({ chain, at }) => (
          <>
            <span class="column" style={{ left: at }}>
              <small>{chain}</small>
            </span>
            <span class="line" style={{ top: at }}>
              <small>{chain}</small>
            </span>
          </>
        ))}
      </div>
      <Legend keys={[0, 10, 20, 30].map((error) => [`${error} Å`, `rgb(${shade(error).join(" ")})`])} />
      <small>{pointed ?? "Each row is the error with the model aligned on that residue."}</small>
    </figure>
  );
}
