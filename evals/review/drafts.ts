import { UsageError } from '../../lib/domain/errors.ts';
import type { Draft } from '../../lib/domain/review.ts';
import { readDraft, writeDraft } from '../../lib/store/review/labels.ts';
import { requireEntry } from './candidate.ts';
import { asOnlyWriter, type ReviewContext, reviewerName } from './context.ts';

const MAX_DRAFT_CHARACTERS = 1_000_000;

/** For a caller that is already the only writer. */
export async function dropDraft({ database }: ReviewContext, traceKey: string, reviewer: string): Promise<void> {
  if (!(await readDraft(database, traceKey, reviewer))) return;
  await writeDraft(database, traceKey, reviewer, { content: undefined, saved_at: new Date().toISOString() });
}

/** Any JSON value, one for each reviewer and candidate. Gives it back as it was stored: filtered. */
export async function saveDraft(review: ReviewContext, id: string, name: string, content: unknown): Promise<Draft> {
  const reviewer = reviewerName(name);
  if ((JSON.stringify(content) ?? '').length > MAX_DRAFT_CHARACTERS) {
    throw new UsageError(`A draft has at most ${MAX_DRAFT_CHARACTERS} characters.`);
  }
  return asOnlyWriter(review, async () => {
    const { trace_key } = await requireEntry(review, id);
    const draft = { content: (await review.filter()).filterValue(content).value, saved_at: new Date().toISOString() };
    await writeDraft(review.database, trace_key, reviewer, draft);
    return draft;
  });
}
