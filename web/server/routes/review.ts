import { z } from 'zod';
import { parseAssertions } from '../../../evals/assertions/kinds.ts';
import { checkCases } from '../../../evals/cases/check.ts';
import { draftFrom, draftFromCandidate, sourceOfCase } from '../../../evals/cases/cut.ts';
import { createDependencyFinder } from '../../../evals/cases/dependencies.ts';
import { propose } from '../../../evals/cases/proposals/propose.ts';
import { findRelated } from '../../../evals/cases/related.ts';
import { saveCase } from '../../../evals/cases/save.ts';
import { turnsOf } from '../../../evals/cases/turns.ts';
import { verifyCase } from '../../../evals/cases/verify.ts';
import { reviewItem } from '../../../evals/review/context.ts';
import { labelCandidate, labelInput, saveDraft, undoLabel } from '../../../evals/review/labels.ts';
import { claim, claimNext, queueQuery, release, reviewQueue } from '../../../evals/review/queue.ts';
import { threadOf } from '../../../evals/review/thread.ts';
import { caseHash } from '../../../lib/domain/case.ts';
import { UsageError } from '../../../lib/domain/errors.ts';
import { failingMessage } from '../../../lib/store/review/search.ts';
import { change, name, noInput, query, type RequestContext, revision } from '../route.ts';
import { type CaseLabels, caseLabels, refuseNewCode } from './cases.ts';

const MAX_SKIPPED = 1000;

const candidate = z.object({ id: name });

/** The reviewer is still at the form, so an incomplete case is refused. Only a sign-off has to wait for someone else. */
async function cutAndSave(context: RequestContext, id: string, turn: number, labels: CaseLabels): Promise<string> {
  const { failure_mode, tags, policy_change, ...others } = labels;
  refuseNewCode(labels.assertions, []);
  const options = { ...others, turn, failureMode: failure_mode, tag: tags, reviewer: context.by, accept: [] };
  const draft = await draftFromCandidate(context.store, context.config, id, options);
  const content = { ...draft, dependencies: (await createDependencyFinder(process.cwd()))(draft.context) };
  const [checked] = await checkCases([{ case: content, hash: caseHash(content) }], context.config);
  const faults = checked?.findings.filter(({ level }) => level !== 'warning') ?? [];
  if (faults.length > 0)
    throw new UsageError(faults.map(({ path, cause }) => `${path.join('.')}: ${cause}`).join('\n'));
  await saveCase(context, policy_change ? { ...content, origin: { ...content.origin, policy_change } } : content, 0);
  return content.id;
}

export const REVIEW_ROUTES = {
  queue: query(queueQuery, ({ review }, filters) => reviewQueue(review, filters)),

  candidate: query(candidate, async ({ review, by }, { id }) => {
    const item = await reviewItem(review, id, by);
    const turns = turnsOf(item.trace.messages).length;
    const [thread, failing_message] = await Promise.all([
      threadOf(review.database, item.trace_key, item.trace),
      failingMessage(review.database, item.trace_key),
    ]);
    // By the trace alone, which is quick. `candidate/proposals` also compares it with other traces.
    const suggested_turn = turns > 0 ? (await propose(item.trace, [])).suggestedTurn : 0;
    return { ...item, thread, failing_message, turns, suggested_turn };
  }),

  'candidate/proposals': query(
    candidate.extend({ turn: z.coerce.number().int().min(1) }),
    async ({ store }, { id, turn }) => {
      const source = await sourceOfCase(store, id);
      const { suggestedTurn, assertions } = await propose(
        source.trace,
        await findRelated(store.database, source),
        turn,
      );
      return { suggested_turn: suggestedTurn, assertions };
    },
  ),

  /** It saves nothing. It takes a body, since assertions can be too long for an address. */
  'candidate/verify': change(
    'curate',
    candidate.extend({ turn: z.int().min(1), assertions: caseLabels.shape.assertions }),
    async ({ store, config }, { id, turn, assertions }) => {
      refuseNewCode(assertions, []);
      const source = await sourceOfCase(store, id);
      const draft = await draftFrom(store, config, source, await findRelated(store.database, source), {
        turn,
        assertions,
        accept: [],
      });
      if (!Array.isArray(parseAssertions(draft))) throw new UsageError('An assertion is not complete yet.');
      return verifyCase(draft, { ...source, key: store.keys.pseudonym });
    },
  ),

  /** Skipped candidates are offered again only when nothing else is free. */
  'queue/next': change(
    'curate',
    z.object({ filters: queueQuery.prefault({}), skip: z.array(name).max(MAX_SKIPPED).default([]) }),
    async ({ review, by }, { filters, skip }) => {
      const item = (await claimNext(review, by, filters, skip)) ?? (await claimNext(review, by, filters));
      return { trace_key: item?.trace_key ?? null };
    },
  ),

  'queue/release': change('curate', noInput, async ({ review, by }) => ({ released: await release(review, by) })),

  'candidate/claim': change('curate', candidate, ({ review, by }, { id }) => claim(review, id, by)),

  'candidate/draft': change(
    'curate',
    candidate.extend({ content: z.looseObject({}) }),
    ({ review, by }, { id, content }) => saveDraft(review, id, by, content),
  ),

  'candidate/label': change(
    'curate',
    labelInput.omit({ case_id: true }).extend(candidate.shape),
    ({ review, by }, { id, ...label }) => labelCandidate(review, id, by, label),
  ),

  'candidate/case': change(
    'curate',
    candidate.extend({ revision, turn: z.int().min(1), labels: caseLabels }),
    (context, { id, revision, turn, labels }) => {
      const label = { verdict: 'failure', failure_mode: labels.failure_mode, reason: labels.reason, revision } as const;
      return labelCandidate(context.review, id, context.by, label, () => cutAndSave(context, id, turn, labels));
    },
  ),

  'candidate/undo': change('curate', candidate.extend({ revision }), ({ review, by }, { id, revision }) =>
    undoLabel(review, id, by, revision),
  ),
};
