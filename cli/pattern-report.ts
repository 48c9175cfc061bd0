import type { Pattern, PatternDetail, PatternExample, PatternList } from '../insights/patterns/types.ts';
import { count, lines, paragraphs, percent, spaced, table } from './text.ts';

const LINE_LENGTH = 160;

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').slice(0, LINE_LENGTH);
const titleOf = ({ title, title_by }: Pattern): string =>
  oneLine(title) + (title_by === 'model' ? " [a model's title]" : '');
const statusOf = ({ returned, state, trend }: Pattern): string =>
  returned ? 'returned' : state === 'open' ? trend : state;

function estimateOf({ estimated_traces, interval: { low, high } }: Pattern): string {
  const [estimate, from, to] = [estimated_traces, low, high].map((value) => value.toLocaleString('en-US'));
  return low === high ? `${estimate}` : `${estimate} (${from} to ${to})`;
}

export function patternTable(patterns: readonly Pattern[]): string {
  const rows = patterns.map((one) => [
    one.id,
    one.traces,
    estimateOf(one),
    statusOf(one),
    one.cases.length,
    titleOf(one) + (one.linked_to.length > 0 ? `, with ${one.linked_to.join(' and ')}` : ''),
  ]);
  return table(['id', 'kept', 'in production', 'trend', 'cases', 'pattern'], rows);
}

export function describeList({ patterns, total }: PatternList): string {
  if (total === 0) return 'No pattern to list. `--state all` includes those that are muted or resolved.';
  const more = total - patterns.length;
  return paragraphs(
    patternTable(patterns),
    lines(
      more > 0 && `${count(more, 'smaller pattern')} not shown. --limit ${total} lists them all.`,
      'See examples with `goldpan patterns show ID`.',
    ),
  );
}

export function describePattern(one: Pattern): string {
  const { change, failure_mode, failure_mode_by } = one;
  return lines(
    `${one.id}  ${titleOf(one)}`,
    `${count(one.traces, 'trace')} kept, ${estimateOf(one)} in production, from ${one.first_seen.slice(0, 10)} to ${one.last_seen.slice(0, 10)}.`,
    `It is ${one.trend}${change ? `: ${percent(change.share_before)} of traffic before ${change.at.slice(0, 16).replace('T', ' ')} UTC, and ${percent(change.share_after)} since` : ''}.`,
    one.linked_to.length > 0 && `It comes with ${one.linked_to.join(', ')}.`,
    one.state !== 'open' && (one.returned ? 'It was resolved, and has returned.' : `It is ${one.state}.`),
    failure_mode && `Failure mode: ${spaced(failure_mode)}${failure_mode_by === 'model' ? ", in a model's view" : ''}.`,
    one.merged.length > 0 && `Merged into it: ${one.merged.join(', ')}.`,
    one.cases.length > 0 ? `Guarded by ${one.cases.join(', ')}.` : 'No case guards it.',
  );
}

function describeExample({ trace_id, timestamp, topic, holdout, opening, failing_message }: PatternExample): string {
  return lines(
    [trace_id, timestamp.slice(0, 10), topic, holdout && 'holdout'].filter(Boolean).join('  '),
    opening && `  user: ${oneLine(opening)}`,
    failing_message &&
      `  message ${failing_message.index + 1}, ${failing_message.role}: ${oneLine(failing_message.text)}`,
  );
}

export const describeDetail = (detail: PatternDetail): string =>
  paragraphs(describePattern(detail), ...detail.examples.map(describeExample));
