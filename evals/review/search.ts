import { z } from 'zod';
import { choice, label, time } from '../../lib/domain/fields.ts';
import { VERDICTS } from '../../lib/domain/review.ts';
import { STRATA } from '../../lib/domain/trace.ts';
import type { IndexSummary } from '../../lib/store/review/queue.ts';
import { type CandidateRow, candidateRows, searchKeys } from '../../lib/store/review/search.ts';
import { NoSuchCandidateError, parseInput, type ReviewContext } from './context.ts';
import { type Queue, queueQuery, textSearchOf } from './queue.ts';

const filter = label.default('');
const DAY_ALONE = /^\d{4}-\d\d-\d\d$/;
const throughTheDay = (value: unknown): unknown => (DAY_ALONE.test(String(value)) ? `${value}T23:59:59.999Z` : value);

export const searchQuery = queueQuery.pick({ search: true, deep: true, offset: true, limit: true }).extend({
  stratum: choice(STRATA).optional(),
  signal: filter,
  topic: filter,
  pattern: filter,
  agent: filter,
  model: filter,
  prompt_version: filter,
  session: filter,
  label: choice(['unlabelled', 'labelled', ...VERDICTS]).optional(),
  failure_mode: filter,
  from: time.optional(),
  to: z.preprocess(throughTheDay, time).optional(),
  sort: choice(['newest', 'oldest', 'risk']).default('newest'),
});

export type SearchQuery = Partial<z.output<typeof searchQuery>>;

export interface SearchResult extends Pick<Queue, 'total' | 'candidates' | 'searched'> {
  readonly rows: readonly CandidateRow[];
  readonly facets: IndexSummary['facets'];
}

/** Unlike the queue, this hides nothing: duplicates, and labelled or covered candidates, each have their row. */
export async function searchCandidates(review: ReviewContext, query: SearchQuery = {}): Promise<SearchResult> {
  const index = await review.index.recent();
  const { search, deep, stratum = '', label = '', from = '', to = '', ...rest } = parseInput(searchQuery, query);
  const text = textSearchOf(search, deep, index);
  const { total, trace_keys } = await searchKeys(review.database, { ...rest, ...text, stratum, label, from, to });
  return {
    rows: await candidateRows(review.database, trace_keys),
    total,
    candidates: index.candidates,
    facets: index.facets,
    searched: text.wholeTraces ? 'whole_traces' : 'requests',
  };
}

export async function candidateRow(review: ReviewContext, key: string): Promise<CandidateRow> {
  await review.index.recent();
  const [row] = await candidateRows(review.database, [key]);
  if (!row) throw new NoSuchCandidateError();
  return row;
}
