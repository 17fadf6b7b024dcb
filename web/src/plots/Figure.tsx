// An Observable Plot that fits its container.

import { plot, type Plot, type PlotOptions } from "@observablehq/plot";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Key } from "./palette";

export function Legend({ keys }: { keys: Key[] }) {
  return (
    <ul class="legend">
      {keys.map(([label, colour, shape]) => (
        <li key={label}>
          <i class={shape} style={{ background: colour }} />
          {label}
        </li>
      ))}
    </ul>
  );
}

export interface Chart {
  /** What it shows, for those who cannot see it. */
  label: string;
  options: (width: number) => PlotOptions;
  keys?: Key[];
}

interface Props<Datum> {
  /** Memoised: a new one is drawn afresh. */
  chart: Chart;
  /** A point to ring. It is drawn over the plot, so that moving it does not redraw 10,000 others. */
  ringed?: [x: number, y: number];
  onPoint?: (datum: Datum | undefined) => void;
  onPick?: (datum: Datum) => void;
}

export function Figure<Datum>({ chart, ringed, onPoint, onPick }: Props<Datum>) {
  const host = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const [drawn, setDrawn] = useState<Plot>();

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
    if (host.current) observer.observe(host.current);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    if (width === 0) return;
    const svg = plot({
      width,
      height: 280,
      marginLeft: 48,
      marginBottom: 40,
      marginTop: 26,
      ...chart.options(width),
    });
    // The page's policy forbids inline style sheets; results.css has the same rules.
    svg.querySelector("style")?.remove();
    svg.setAttribute("aria-hidden", "true");
    host.current?.replaceChildren(svg);
    setDrawn(svg);
  }, [chart, width]);

  const pointed = () => (drawn?.value ?? undefined) as Datum | undefined;
  const pixel = (axis: "x" | "y", value: number) => drawn?.scale(axis)?.apply(value) as number | undefined;
  return (
    <figure class={onPick && "pickable"}>
      <div
        ref={host}
        role="img"
        aria-label={chart.label}
        onInput={() => onPoint?.(pointed())}
        // Plot would pin its tip at a click, and spend the next click on unpinning it.
        onPointerDownCapture={(event) => event.stopPropagation()}
        // Plot moves its pointer on the next frame, which a tap or a quick click comes before.
        onClick={() =>
          requestAnimationFrame(() => {
            const datum = pointed();
            if (datum) onPick?.(datum);
          })
        }
      />
      {ringed && drawn && (
        <span class="ring" style={{ left: pixel("x", ringed[0]), top: pixel("y", ringed[1]) }} />
      )}
      {chart.keys && <Legend keys={chart.keys} />}
    </figure>
  );
}
