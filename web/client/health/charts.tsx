import type { ReactNode } from 'react';
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import type { DatasetHealth, Drift } from '../../../evals/health/report.ts';
import type { FilterDay } from '../../../lib/store/traces/health.ts';
import { day, integer, percent, referenceOf, sentenceCase } from '../format.ts';
import { AXIS, Card, Facts, GRID, Meter, TOOLTIP } from '../ui/layout.tsx';
import { Badge } from '../ui/status.tsx';

const SHARES_SHOWN = 7;

function Dimension({ drift: { dimension, distance, drifted, shares } }: { drift: Drift }): ReactNode {
  const gap = (share: Drift['shares'][number]): number => Math.abs(share.dataset - share.expected);
  const widest = new Set(shares.toSorted((a, b) => gap(b) - gap(a)).slice(0, SHARES_SHOWN));
  return (
    <section className="stack small">
      <div className="row">
        <h3 className="grow">{sentenceCase(dimension)}</h3>
        <Badge tone={drifted ? 'bad' : 'plain'}>
          {drifted && 'drifted: '}
          {distance === null ? 'unknown' : `${percent(distance)} apart`}
        </Badge>
      </div>
      {distance === null && <p className="muted">Too few traces have a topic, given or found.</p>}
      {shares
        .filter((share) => widest.has(share))
        .map(({ name, dataset, expected }) => (
          <div key={name} className="bars">
            <p className="row">
              <span className="grow clip">{name}</span>
              <span className="muted">
                {percent(dataset)} / {percent(expected)}
              </span>
            </p>
            <Meter shares={{ chart: dataset }} />
            <Meter shares={{ second: expected }} />
          </div>
        ))}
    </section>
  );
}

export function DriftCard({ dataset }: { dataset: DatasetHealth }): ReactNode {
  if (dataset.drift.length === 0) return null;
  const legend = (
    <p className="row muted small">
      <span className="swatch" /> Dataset <span className="swatch tone-second" /> Production
    </p>
  );
  return (
    <Card
      title={`Drift of ${referenceOf(dataset)}`}
      note="Shares of its cases, and of recent production as the sampling rule weights it. A gap that chance explains is no drift."
      actions={legend}
    >
      <div className="padded dimensions">
        {dataset.drift.map((drift) => (
          <Dimension key={drift.dimension} drift={drift} />
        ))}
      </div>
    </Card>
  );
}

const COLOURS = ['#e0a52e', '#4477aa', '#44aa99', '#aa4499', '#66ccee', '#ee6677', '#999933', '#bbbbbb'];

const colourAt = (index: number): string | undefined => COLOURS[index % COLOURS.length];

function Tip({ of }: { of: FilterDay | undefined }): ReactNode {
  if (!of) return null;
  const hits = Object.entries(of.hits).map(([category, number]) => [sentenceCase(category), integer(number)]);
  const share = `${percent(of.candidates_with_hits / of.candidates)} of ${integer(of.candidates)} had a hit`;
  return (
    <div className="chart-tip">
      <Facts facts={{ [day(of.day)]: share, ...Object.fromEntries(hits) }} />
    </div>
  );
}

export function FilterHits({ days }: { days: readonly FilterDay[] }): ReactNode {
  const categories = [...new Set(days.flatMap(({ hits }) => Object.keys(hits)))].sort();
  return (
    <Card title="Filter hits" note="Values removed per candidate, by day of arrival. A fall can mean a new format.">
      <BarChart
        responsive
        width="100%"
        height={210}
        data={[...days]}
        maxBarSize={36}
        margin={{ top: 18, right: 24, left: 8 }}
        title="Values removed per candidate, by day"
      >
        <CartesianGrid {...GRID} />
        <XAxis {...AXIS} dataKey="day" tickFormatter={day} />
        <YAxis {...AXIS} width={32} />
        <Tooltip
          {...TOOLTIP}
          cursor={{ fill: 'var(--line)', opacity: 0.5 }}
          content={({ label }) => <Tip of={days.find((one) => one.day === label)} />}
        />
        {categories.map((category, index) => (
          <Bar
            key={category}
            stackId="hits"
            fill={colourAt(index)}
            isAnimationActive={false}
            dataKey={({ hits, candidates }: FilterDay) => (hits[category] ?? 0) / candidates}
          />
        ))}
      </BarChart>
      <ul className="legend row wrap muted small">
        {categories.map((category, index) => (
          <li key={category}>
            <span className="swatch" style={{ background: colourAt(index) }} /> {category}
          </li>
        ))}
      </ul>
    </Card>
  );
}
