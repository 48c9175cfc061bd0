import { z } from 'zod';
import { labelCandidates, labelInput } from '../../../evals/review/labels.ts';
import { candidateRow, searchCandidates, searchQuery } from '../../../evals/review/search.ts';
import { change, name, query, revision } from '../route.ts';

const MAX_SELECTED = 200;

const selection = z
  .array(z.object({ id: name, revision }))
  .min(1, 'is empty')
  .max(MAX_SELECTED, `must be at most ${MAX_SELECTED}`);

export const TRACE_ROUTES = {
  traces: query(searchQuery, ({ review }, filters) => searchCandidates(review, filters)),

  trace: query(z.object({ id: name }), ({ review }, { id }) => candidateRow(review, id)),

  'traces/label': change(
    'curate',
    labelInput.omit({ case_id: true, revision: true }).extend({ candidates: selection }),
    ({ review, by }, { candidates, ...label }) => labelCandidates(review, candidates, by, label),
  ),
};
