import type { ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import { Bar, BarChart, CartesianGrid, ReferenceLine, Tooltip, usePlotArea, XAxis, YAxis } from 'recharts';
import type { Overview, TimelineBucket } from '../../../insights/overview/overview.ts';
import type { VersionChange } from '../../../insights/overview/timeline.ts';
import { DAY_MS } from '../../../lib/domain/time.ts';
import { toSearch } from '../api.ts';
import { dateTime, day, integer, percent } from '../format.ts';
import { AXIS, Card, Facts, GRID, TOOLTIP } from '../ui/layout.tsx';

const CLOCK = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', hour: '2-digit', minute: '2-digit' });
const iso = (time: number): string => new Date(time).toISOString();

/** Days are those of UTC. Shorter buckets are named by the reader's clock. */
export const bucketName = (start: number, step: number): string =>
  step >= DAY_MS ? day(iso(start)) : CLOCK.format(start);

const FIELDS = { prompt_version: 'prompt', model: 'model' };
const changeName = ({ field, value }: VersionChange): string => `${FIELDS[field]} ${value}`;

function Tip({ bucket, name }: { bucket: TimelineBucket | undefined; name: string }): ReactNode {
  if (!bucket) return null;
  const { traces, failures, suspects } = bucket;
  const share = (part: number): string => (traces > 0 ? `${integer(part)} (${percent(part / traces)})` : '');
  return (
    <div className="chart-tip">
      <Facts facts={{ From: name, Traces: integer(traces), Failed: share(failures), Suspect: share(suspects) }} />
    </div>
  );
}

const LETTER_WIDTH = 6.5;
const FEWEST_LETTERS = 6;
const MARK_LABEL = { position: 'top', offset: 7, fill: 'var(--text)', fontSize: 11, fontWeight: 600 } as const;

/** Each name is cut to the room beside its line. The list under the chart has them all in full. */
function VersionMarks({ overview: { changes, timeline } }: { overview: Overview }): ReactNode {
  const lettersABucket = (usePlotArea()?.width ?? 0) / timeline.length / LETTER_WIDTH;
  const marks = [...Map.groupBy(changes, (change) => change.bucket)].map(([bucket, here]) => {
    return { bucket, name: [...new Set(here.map(changeName))].join(', ') };
  });
  return marks.map(({ bucket, name }, index) => {
    const [before, after] = [marks[index - 1], marks[index + 1]];
    const right = ((after?.bucket ?? timeline.length) - bucket) * lettersABucket - 1;
    const left = (bucket - (before?.bucket ?? 0)) * lettersABucket - (before?.name.length ?? 0) - 2;
    const standsLeft = right < name.length && left > right;
    const room = standsLeft ? left : right;
    const cut = room < FEWEST_LETTERS ? '' : `${name.slice(0, room - 1)}…`;
    return (
      <ReferenceLine
        key={bucket}
        x={timeline[bucket]?.start}
        position="start"
        stroke="var(--text)"
        strokeDasharray="3 3"
        label={{ ...MARK_LABEL, value: room >= name.length ? name : cut, textAnchor: standsLeft ? 'end' : 'start' }}
      />
    );
  });
}

function Changes({ changes }: { changes: readonly VersionChange[] }): ReactNode {
  if (changes.length === 0) return null;
  return (
    <ul className="changes row wrap muted small" aria-label="Version changes">
      {changes.map((change) => (
        <li key={`${change.agent} ${changeName(change)} ${change.bucket}`} title={dateTime(change.first)}>
          {day(change.first)}: {change.agent} {FIELDS[change.field]} {change.previous} →{' '}
          <Link to={`/traces?${toSearch({ agent: change.agent, [change.field]: change.value })}`}>{change.value}</Link>
        </li>
      ))}
    </ul>
  );
}

export function FailureChart({ overview }: { overview: Overview }): ReactNode {
  const { timeline, step_ms, totals } = overview;
  const navigate = useNavigate();
  const nameOf = (start: number): string => bucketName(start, step_ms);
  const shareOf = (part: 'failures' | 'suspects') => (one: TimelineBucket) => one.traces && one[part] / one.traces;
  function open(index: number): void {
    const start = timeline[index]?.start ?? 0;
    navigate(`/traces?${toSearch({ from: iso(start), to: iso(start + step_ms - 1), sort: 'risk' })}`);
  }
  const bar = {
    stackId: 'rate',
    isAnimationActive: false,
    cursor: 'pointer',
    onClick: (_: unknown, index: number) => open(index),
  };
  const legend = (
    <p className="row wrap small">
      <span className="swatch failed" />
      <span>
        <strong>{percent(totals.failures / totals.traces)}</strong> <span className="muted">known to have failed</span>
      </span>
      <span className="swatch suspected" />
      <span>
        <strong>{percent(totals.suspects / totals.traces)}</strong> <span className="muted">suspect</span>
      </span>
    </p>
  );
  return (
    <Card
      title="Failure rate"
      note="Of all traces, kept or not. A suspect shows signs of failure that nobody has confirmed."
      actions={legend}
    >
      <BarChart
        responsive
        width="100%"
        height={200}
        data={[...timeline]}
        maxBarSize={56}
        barCategoryGap="14%"
        margin={{ top: 28, right: 20, left: 4 }}
        title="Share of traces that failed or are suspect, over time"
      >
        <CartesianGrid {...GRID} />
        <XAxis {...AXIS} dataKey="start" tickFormatter={nameOf} minTickGap={32} />
        <YAxis
          {...AXIS}
          width={48}
          niceTicks="snap125"
          tickFormatter={percent}
          domain={totals.failures + totals.suspects > 0 ? [0, 'auto'] : [0, 1]}
        />
        <Tooltip
          {...TOOLTIP}
          cursor={{ fill: 'var(--line)', opacity: 0.5 }}
          content={({ label }) => (
            <Tip bucket={timeline.find(({ start }) => start === label)} name={nameOf(Number(label ?? 0))} />
          )}
        />
        <Bar {...bar} name="Failed" fill="var(--chart-bad)" dataKey={shareOf('failures')} />
        <Bar {...bar} name="Suspect" fill="var(--gold)" dataKey={shareOf('suspects')} />
        <VersionMarks overview={overview} />
      </BarChart>
      <Changes changes={overview.changes} />
    </Card>
  );
}
