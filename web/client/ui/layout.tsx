import { Fragment, type ReactNode } from 'react';
import type { Tone } from './status.tsx';

interface PageProps {
  title: string;
  note?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, note, actions, children }: PageProps): ReactNode {
  return (
    <div className="page">
      <title>{`${title} · Goldpan`}</title>
      <header className="row wrap">
        <div className="grow">
          <h1>{title}</h1>
          <p className="muted">{note}</p>
        </div>
        {actions}
      </header>
      {children}
    </div>
  );
}

export function Card({ title, note, actions, children }: PageProps): ReactNode {
  return (
    <section className="card">
      <header className="row wrap">
        <div className="grow">
          <h2>{title}</h2>
          {note && <p className="muted small">{note}</p>}
        </div>
        {actions}
      </header>
      {children}
    </section>
  );
}

export interface Stat {
  readonly name: string;
  readonly value: string;
  readonly note?: string | undefined;
  readonly tone?: Tone | false | undefined;
}

export function Stats({ stats }: { stats: readonly Stat[] }): ReactNode {
  return (
    <dl className="card stats">
      {stats.map(({ name, value, note, tone }) => (
        <div key={name}>
          <dt className="muted small">{name}</dt>
          <dd className={tone ? `figure tone-${tone}` : 'figure'}>{value}</dd>
          {note && <dd className="muted small">{note}</dd>}
        </div>
      ))}
    </dl>
  );
}

/** Facts without a value are left out. */
export function Facts({ facts }: { facts: Readonly<Record<string, ReactNode>> }): ReactNode {
  const known = Object.entries(facts).filter(([, value]) => value || value === 0);
  return (
    <dl className="facts">
      {known.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

/** Shares of a integer, side by side. The figures always stand beside it as text. */
export function Meter({
  shares,
}: {
  shares: Readonly<Partial<Record<Tone | 'chart' | 'second' | 'gap', number>>>;
}): ReactNode {
  return (
    <span className="meter" aria-hidden>
      {Object.entries(shares).map(([tone, share]) => (
        <span key={tone} className={`tone-${tone}`} style={{ width: `${share * 100 || 0}%` }} />
      ))}
    </span>
  );
}

/** What the charts share, so that they follow the theme. */
export const AXIS = { tick: { fill: 'var(--muted)', fontSize: 11 }, tickLine: false, axisLine: false } as const;
export const GRID = { vertical: false, stroke: 'var(--line)' } as const;
export const TOOLTIP = { isAnimationActive: false, cursor: { stroke: 'var(--line-strong)' } } as const;
