import { describeRate } from '../evals/health/checks.ts';
import type { DrawState } from '../evals/health/report.ts';
import type { LabelState, ReviewItem } from '../evals/review/candidate.ts';
import type { Queue } from '../evals/review/queue.ts';
import type { QueueEntry } from '../lib/domain/review.ts';
import { traceText } from './privacy/reports.ts';
import { count, lines, percent, table } from './text.ts';

const OPENING_SHOWN = 60;

function marksOf({ verdict, claimed_by, covered_by, holdout, contaminated_by }: QueueEntry): string {
  const marks = [
    verdict,
    claimed_by && `with ${claimed_by}`,
    covered_by && `covered by ${covered_by}`,
    holdout && 'holdout',
    contaminated_by.length > 0 && 'contaminated',
  ];
  return marks.filter(Boolean).join(', ');
}

export function queueText({ entries, total, candidates, searched }: Queue, hasSearch: boolean): string {
  if (candidates === 0) return 'No candidate is stored yet. Run `goldpan ingest FILE` first.';
  const rows = entries.map((entry) => [
    entry.size,
    entry.stratum,
    entry.agent,
    entry.trace_id,
    entry.opening.replace(/\s+/g, ' ').slice(0, OPENING_SHOWN).toWellFormed(),
    marksOf(entry),
  ]);
  return lines(
    rows.length > 0 && `${table(['size', 'stratum', 'agent', 'trace', 'opening words', ''], rows)}\n`,
    total === 0
      ? 'Nothing in the queue matches. `--status all --covered` includes what is reviewed or covered.'
      : `${entries.length} of ${count(total, 'entry', 'entries')}. \`goldpan review next\` takes the first that is free.`,
    hasSearch && searched === 'requests' && 'Answers and tool calls were not searched; --deep includes them.',
  );
}

export function labelText({ label, revision }: LabelState): string {
  if (!label) return 'It has no label.';
  const { verdict, reviewer, labelled_at, reason } = label;
  return lines(`Labelled "${verdict}" by ${reviewer} at ${labelled_at} (revision ${revision}).`, reason);
}

export function itemText(item: ReviewItem): string {
  const about = [item.stratum, `cluster of ${count(item.size, 'candidate')}`, marksOf(item)].filter(Boolean);
  return lines(
    `${traceText(item.trace)}\n`,
    `${item.trace_id}: ${about.join(', ')}`,
    item.label ? labelText(item) : 'Label it: goldpan review label TRACE failure|fine|dismissed [--reason TEXT]',
    item.case_ids.length > 0 && `Cases: ${item.case_ids.join(', ')}`,
    !item.holdout && 'Cut a case: goldpan case new TRACE',
  );
}

export function drawText(draw: DrawState): string {
  const { stage, size, remaining, reserve, margin, reachable_margin, state, failure_rate: rate } = draw;
  const reviewing = state === 'reviewing';
  return lines(
    reviewing
      ? `Stage ${stage}: ${remaining} of ${count(size, 'candidate')} still to label, for a margin of ${percent(margin)}.`
      : `The draw is finished after stage ${stage}.`,
    reviewing && reserve > 0 && `A second stage adds ${reserve}, but only if the first does not decide.`,
    reachable_margin > margin &&
      `Too few candidates can be drawn to promise that margin: it may be as wide as ${percent(reachable_margin)}.`,
    !!rate &&
      `Production failure rate${reviewing ? ' so far' : ''}: ${describeRate(rate)}, ` +
        `from ${count(rate.reviewed, 'label')} for ${count(rate.traces, 'trace')}.`,
    !!rate?.unobserved && `No label speaks for ${percent(rate.unobserved)} of the traces, which widens the interval.`,
    reviewing
      ? 'Label each with `goldpan review next --draw`, then run `goldpan review draw` again.'
      : '`goldpan review draw --new` starts another.',
  );
}
