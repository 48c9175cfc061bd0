import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import type { SeriesPoint } from '../../../insights/patterns/types.ts';
import { type Output, toSearch, useApi, useHasRole } from '../api.ts';
import { CaseLink } from '../datasets/case-columns.tsx';
import { dateTime, integer, percent, spaced } from '../format.ts';
import { AXIS, Card, Facts, GRID, Page, TOOLTIP } from '../ui/layout.tsx';
import { Badge, Loaded, Notice } from '../ui/status.tsx';
import { Examples, StartCase } from './Examples.tsx';
import { bucketName } from './FailureChart.tsx';
import { PatternActions } from './PatternActions.tsx';
import {
  changeText,
  estimate,
  failureModeText,
  isAlarming,
  linkName,
  ModelTitleBadge,
  TrendBadge,
} from './pattern-parts.tsx';

type Pattern = Output<'pattern'>;

function ShareChart({ pattern }: { pattern: Pattern }): ReactNode {
  const { series, period_seconds, change } = pattern;
  const nameOf = (start: string): string => bucketName(Date.parse(start), period_seconds * 1000);
  const tip = (point: SeriesPoint | undefined): ReactNode =>
    point && (
      <div className="chart-tip">
        <Facts
          facts={{ From: nameOf(point.start), Traces: `${integer(point.estimated_traces)} (${percent(point.share)})` }}
        />
      </div>
    );
  return (
    <Card
      title="Share of all traces"
      note={change ? `${changeText(change)}.` : 'No change that chance would not explain.'}
    >
      <BarChart
        responsive
        width="100%"
        height={190}
        data={[...series]}
        maxBarSize={40}
        margin={{ top: 16, right: 16, left: 4 }}
        title="This pattern's share of all traces, over time"
      >
        <CartesianGrid {...GRID} />
        <XAxis {...AXIS} dataKey="start" tickFormatter={nameOf} minTickGap={32} />
        <YAxis {...AXIS} width={48} niceTicks="snap125" tickFormatter={percent} />
        <Tooltip
          {...TOOLTIP}
          cursor={{ fill: 'var(--line)', opacity: 0.5 }}
          content={({ label }) => tip(series.find(({ start }) => start === label))}
        />
        <Bar
          dataKey="share"
          fill={isAlarming(pattern) ? 'var(--chart-bad)' : 'var(--chart)'}
          isAnimationActive={false}
        />
      </BarChart>
    </Card>
  );
}

const caseLinks = (ids: readonly string[]): ReactNode =>
  ids.length > 0 && (
    <span className="row wrap">
      {ids.map((id) => (
        <CaseLink key={id} id={id} />
      ))}
    </span>
  );

function About({ pattern }: { pattern: Pattern }): ReactNode {
  const { id, estimated_traces, traces, interval, signal, tool, topics, first_seen, last_seen, cases, draft_cases } =
    pattern;
  const sample =
    interval.high > interval.low &&
    `, from ${integer(traces)} kept (95% interval ${integer(interval.low)} to ${integer(interval.high)})`;
  const facts = {
    Traces: `${estimate(estimated_traces, traces)}${sample || ''}`,
    'Guarded by': caseLinks(cases) || 'No case',
    Drafts: caseLinks(draft_cases),
    'Failure mode': failureModeText(pattern),
    Signal: spaced(signal),
    Tool: tool,
    Topics: topics.length > 0 && (
      <ul>
        {topics.slice(0, 3).map(({ topic, traces: size }) => (
          <li key={topic}>
            <Link to={`/traces?${toSearch({ pattern: id, topic })}`}>{topic}</Link>{' '}
            <span className="muted">{integer(size)}</span>
          </li>
        ))}
      </ul>
    ),
    'First seen': dateTime(first_seen),
    'Last seen': dateTime(last_seen),
  };
  return (
    <Card title="About">
      <div className="padded">
        <Facts facts={facts} />
      </div>
    </Card>
  );
}

function PatternView({ pattern }: { pattern: Pattern }): ReactNode {
  const mayCurate = useHasRole('curate');
  const usable = pattern.examples.filter(({ holdout, opening }) => !holdout && opening);
  const example = usable.find(({ verdict }) => !verdict) ?? usable[0];
  const note = (
    <span className="row wrap">
      <Link to="/overview">Overview</Link> / Pattern <code>{pattern.id}</code>
      <TrendBadge pattern={pattern} />
      {pattern.linked_to.map((link) => (
        <Badge key={link} tone="warn">
          with {linkName(link)}
        </Badge>
      ))}
      <ModelTitleBadge pattern={pattern} />
    </span>
  );
  return (
    <Page
      title={pattern.title}
      note={note}
      actions={mayCurate && example && <StartCase pattern={pattern} example={example} isMain />}
    >
      {pattern.returned && <Notice tone="bad">This pattern was resolved, and has happened again since.</Notice>}
      {mayCurate && <PatternActions pattern={pattern} />}
      <div className="with-side">
        <ShareChart pattern={pattern} />
        <About pattern={pattern} />
      </div>
      <Examples pattern={pattern} />
    </Page>
  );
}

export function Component(): ReactNode {
  const { id = '' } = useParams();
  return (
    <Loaded query={useApi('pattern', { id })}>{(pattern) => <PatternView key={pattern.id} pattern={pattern} />}</Loaded>
  );
}
