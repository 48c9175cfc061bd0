import { z } from 'zod';
import { safeName } from '../../lib/domain/case.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import { choice, label } from '../../lib/domain/fields.ts';
import { type LabelRevision, type QueueEntry, VERDICTS } from '../../lib/domain/review.ts';
import { insertLabel, labelHistory } from '../../lib/store/review/labels.ts';
import { type LabelState, requireEntry, requireStored, stateOf } from './candidate.ts';
import { letGo, refuseIfTaken } from './claims.ts';
import { asOnlyWriter, ConflictError, type ReviewContext, reviewerName } from './context.ts';
import { dropDraft } from './drafts.ts';

const MAX_REASON = 10_000;

export const labelInput = z.object({
  verdict: choice(VERDICTS, { dismiss: 'dismissed', fail: 'failure', ok: 'fine' }),
  reason: z.string().trim().max(MAX_REASON, `must be at most ${MAX_REASON} characters`).default(''),
  failure_mode: label.default(''),
  case_id: z.literal('').or(safeName).default(''),
  /** The revision that the reviewer saw. */
  revision: z.int('must be a whole number').min(0, 'must not be negative').default(0),
});

export type LabelInput = Pick<z.output<typeof labelInput>, 'verdict'> & Partial<z.output<typeof labelInput>>;
type Content = Pick<LabelRevision, 'previous' | 'verdict' | 'failure_mode' | 'reason' | 'case_id'> &
  Partial<Pick<LabelRevision, 'judged_stratum' | 'judged_messages'>>;

const NO_LABEL: Content = { previous: 0, verdict: '', failure_mode: '', reason: '', case_id: '' };

/** The history, if the reviewer has seen its end and nobody else holds the cluster. */
async function seenHistory(
  review: ReviewContext,
  entry: QueueEntry,
  reviewer: string,
  seen: number,
): Promise<LabelRevision[]> {
  refuseIfTaken(review, entry, reviewer);
  const history = await labelHistory(review.database, entry.trace_key);
  const last = history.at(-1);
  if ((last?.revision ?? 0) === seen) return history;
  if (!last) throw new ConflictError('This candidate has no label yet, so its revision is 0.');
  const change = last.verdict ? `labelled this candidate "${last.verdict}"` : "took this candidate's label away";
  throw new ConflictError(
    `${last.reviewer} ${change} at ${last.labelled_at}, in revision ${last.revision}. Only a change that names that revision can replace it.`,
  );
}

async function append(
  review: ReviewContext,
  entry: QueueEntry,
  reviewer: string,
  seen: number,
  content: Content,
): Promise<LabelState> {
  const { previous, verdict, failure_mode, reason, case_id } = content;
  const { user_key, trace } = await requireStored(review, entry.trace_key);
  const { judged_stratum = entry.stratum, judged_messages = JSON.parse(trace).messages.length } = content;
  const labelled_at = new Date().toISOString();
  const revision = {
    revision: seen + 1,
    previous,
    verdict,
    failure_mode,
    reason,
    case_id,
    reviewer,
    labelled_at,
    judged_stratum,
    judged_messages,
  };
  await insertLabel(review.database, { ...entry, user_key }, revision);
  return stateOf([revision]);
}

/**
 * Records a verdict, and ends the reviewer's claim and draft. `saveCase` runs once the label is sure to be accepted,
 * and gives the id of the case that it saved; if it throws, nothing is labelled.
 */
export async function labelCandidate(
  review: ReviewContext,
  id: string,
  name: string,
  input: LabelInput,
  saveCase?: () => Promise<string>,
): Promise<LabelState> {
  const reviewer = reviewerName(name);
  const { data, error } = labelInput.safeParse(input);
  if (!data) throw new UsageError(`The ${String(error.issues[0]?.path[0])} ${error.issues[0]?.message}.`);
  if (data.verdict === 'dismissed' && !data.reason) throw new UsageError('A dismissal needs a reason.');
  const filter = await review.filter();
  const filtered = (text: string): string => String(filter.filterValue(text).value);
  const words = { reason: filtered(data.reason), failure_mode: filtered(data.failure_mode) };
  return asOnlyWriter(review, async () => {
    const entry = await requireEntry(review, id);
    await seenHistory(review, entry, reviewer, data.revision);
    if (entry.holdout && (saveCase || data.case_id)) {
      throw new UsageError('This candidate is in the holdout, so it can be labelled but never become a case.');
    }
    const case_id = (await saveCase?.()) ?? data.case_id;
    const state = await append(review, entry, reviewer, data.revision, {
      ...data,
      ...words,
      case_id,
      previous: data.revision,
    });
    await Promise.all([dropDraft(review, entry.trace_key, reviewer), letGo(review, reviewer, entry.trace_key)]);
    return state;
  });
}

/** Brings back what stood before the reviewer's own last change. Without `revision`, that is whichever is last. */
export async function undoLabel(
  review: ReviewContext,
  id: string,
  name: string,
  revision?: number,
): Promise<LabelState> {
  const reviewer = reviewerName(name);
  return asOnlyWriter(review, async () => {
    const entry = await requireEntry(review, id);
    const seen = revision ?? stateOf(await labelHistory(review.database, entry.trace_key)).revision;
    const history = await seenHistory(review, entry, reviewer, seen);
    const last = history.at(-1);
    if (!last?.verdict) throw new UsageError('This candidate has no label to undo.');
    if (last.reviewer !== reviewer) throw new ConflictError(`Only ${last.reviewer} can undo this label.`);
    const before = history.findLast((earlier) => earlier.revision === last.previous);
    // An earlier label comes back under its own author's name.
    return append(review, entry, before?.verdict ? before.reviewer : reviewer, seen, before ?? NO_LABEL);
  });
}
