// The pieces that pages are laid out from.

import type { ComponentChildren } from "preact";
import { useEffect, useId } from "preact/hooks";

interface Titled {
  title: string;
  /** Controls beside the title. */
  tools?: ComponentChildren;
  children?: ComponentChildren;
}

export function Heading({ title, tools, children }: Titled) {
  useEffect(() => {
    document.title = `${title} · Marginal`;
  }, [title]);
  return (
    <div class="heading">
      <div>
        <h1>{title}</h1>
        <p class="muted">{children}</p>
      </div>
      {tools}
    </div>
  );
}

export function Card({ title, about, tools, children }: Titled & { about?: string }) {
  const id = useId();
  return (
    <section class="card" aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        {tools}
        {about && <p class="muted">{about}</p>}
      </header>
      {children}
    </section>
  );
}

export type Fact = [label: string, value: string, remark?: string];

/** A result's headline figures. */
export function Facts({ facts }: { facts: (Fact | false | null | undefined)[] }) {
  return (
    <dl class="facts">
      {facts.map(
        (fact) =>
          fact && (
            <div key={fact[0]}>
              <dt>{fact[0]}</dt>
              <dd class="figure">{fact[1]}</dd>
              {fact[2] && <dd class="muted">{fact[2]}</dd>}
            </div>
          ),
      )}
    </dl>
  );
}

export function More({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <details>
      <summary>{label}</summary>
      <div class="stack">{children}</div>
    </details>
  );
}

/** Wide content scrolls by itself, by keyboard too, rather than widening the page. */
export function Scroller({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <div class="scroller" role="group" aria-label={label} tabIndex={0}>
      {children}
    </div>
  );
}
