import type { Command } from 'commander';
import { healthReport } from '../../evals/health/health.ts';
import type { Check, DatasetHealth, Drift, HealthReport, Status } from '../../evals/health/report.ts';
import { createReviewContext } from '../../evals/review/context.ts';
import { sumOf } from '../../lib/domain/collections.ts';
import { handle } from '../context.ts';
import { EXIT } from '../failure.ts';
import { colours, count, paragraphs, percent, spaced, table } from '../text.ts';

const FILTER_DAYS_SHOWN = 7;
const TOPICS_SHOWN = 12;
const PAINT: Record<Status, (text: string) => string> = {
  ok: colours.green,
  warning: colours.yellow,
  failing: colours.red,
  unknown: colours.dim,
};

function section(title: string, header: string[], rows: (string | number)[][]): string {
  return rows.length === 0 ? '' : `${colours.bold(title)}\n${table(header, rows)}`;
}

function checkText({ name, status, summary, next }: Check): string {
  const line = `${PAINT[status](status.padEnd(9))}${spaced(name).padEnd(15)}${summary}`;
  return next ? `${line}\n${' '.repeat(24)}${colours.dim(next)}` : line;
}

function driftRow({ dimension, distance, drifted, shares }: Drift): string[] {
  if (distance === null) return [spaced(dimension), 'unknown', 'unknown', 'too few traces have a topic'];
  const [widest] = shares.toSorted((a, b) => Math.abs(b.dataset - b.expected) - Math.abs(a.dataset - a.expected));
  const gap = widest ? `${widest.name}: ${percent(widest.dataset)}, expected ${percent(widest.expected)}` : '';
  return [spaced(dimension), percent(distance), drifted ? 'yes' : 'no', distance > 0.0005 ? gap : ''];
}

function driftText({ dataset, version, compared, drift }: DatasetHealth): string {
  const title = `Drift of ${dataset}@${version}, cut from ${count(compared, 'trace')}`;
  return section(title, ['dimension', 'distance', 'drifted', 'widest gap'], drift.map(driftRow));
}

function healthText(report: HealthReport): string {
  const { period, funnel, sampling, datasets, cases, filter, checks, next } = report;
  if (!period && cases.total === 0) return next;
  return paragraphs(
    section(
      'Funnel',
      ['step', 'count', 'grain'],
      funnel.map((step) => [step.name, step.count, `${step.grain}s`]),
    ),
    section(
      `Sampling, ${period?.from.slice(0, 10)} to ${period?.to.slice(0, 10)}`,
      ['stratum', 'rule', 'traces seen', 'kept', 'achieved', 'intended'],
      sampling.map((row) => [row.stratum, row.rule, row.seen, row.kept, percent(row.achieved), percent(row.intended)]),
    ),
    ...datasets.map(driftText),
    section(
      'Age of cases',
      ['labelled', 'cases'],
      cases.ages.filter((age) => age.cases > 0).map((age) => [age.name, age.cases]),
    ),
    section(
      'Failure modes',
      ['mode', 'cases', 'share'],
      cases.failure_modes.map((mode) => [mode.name, mode.cases, percent(mode.cases / cases.total)]),
    ),
    section(
      'Topics of cases',
      ['topic', 'cases', 'share'],
      cases.topics.slice(0, TOPICS_SHOWN).map((topic) => [topic.name, topic.cases, percent(topic.cases / cases.total)]),
    ),
    section(
      'Privacy filter',
      ['day of arrival', 'candidates', 'with hits', 'values removed'],
      filter.days
        .slice(-FILTER_DAYS_SHOWN)
        .map(({ day, candidates, candidates_with_hits, hits }) => [
          day,
          candidates,
          percent(candidates_with_hits / candidates),
          sumOf(Object.values(hits), (removed) => removed),
        ]),
    ),
    `${colours.bold('Checks')}\n${checks.map(checkText).join('\n')}`,
    next,
  );
}

export function define(command: Command): void {
  command.addHelpText(
    'after',
    '\nExits with 1 if a check is past its threshold, which the config sets under `health`.',
  );
  handle(command, async ({ context }) => {
    const store = await context.existingStore();
    const report = await healthReport(createReviewContext(store, await context.configFor(store)));
    context.print(report, () => healthText(report));
    return report.healthy ? EXIT.fine : EXIT.checkFailed;
  });
}
