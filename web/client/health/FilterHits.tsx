import type { ReactNode } from 'react';
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import type { FilterDay } from '../../../lib/store/traces/health.ts';
import { day, percent, sentence, whole } from '../format.ts';
import { AXIS, GRID, TOOLTIP } from '../ui/chart.ts';
import { Facts } from '../ui/Figures.tsx';
import { Card } from '../ui/Page.tsx';

const COLOURS = ['#e0a52e', '#4477aa', '#44aa99', '#aa4499', '#66ccee', '#ee6677', '#999933', '#bbbbbb'];

const colourAt = (index: number): string | undefined => COLOURS[index % COLOURS.length];

function Tip({ of }: { of: FilterDay | undefined }): ReactNode {
  if (!of) return null;
  const hits = Object.entries(of.hits).map(([category, number]) => [sentence(category), whole(number)]);
  const share = `${percent(of.candidates_with_hits / of.candidates)} of ${whole(of.candidates)} had a hit`;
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
