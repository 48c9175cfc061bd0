import { z } from 'zod';
import { checkCases, findingsAt } from '../../../evals/cases/check.ts';
import { editCase, retireCase, signOff } from '../../../evals/cases/edit.ts';
import { behaviourHash, mayClearPolicyFlag, signOffFindings } from '../../../evals/cases/policy.ts';
import { renderCase } from '../../../evals/cases/render.ts';
import { storedCase } from '../../../evals/cases/save.ts';
import { staleCases } from '../../../evals/datasets/stale.ts';
import { retirementReason } from '../../../lib/domain/case.ts';
import { UsageError } from '../../../lib/domain/errors.ts';
import { caseHistory, caseOutlines } from '../../../lib/store/curation/cases.ts';
import { caseLabels, refuseNewCode } from '../case-labels.ts';
import { caseRow } from '../case-row.ts';
import { name, nothing, prose, revision } from '../inputs.ts';
import { change, query } from '../route.ts';

const seenCase = z.object({ id: name, revision });

/** The labels that do not stand at the top of a case file. */
const PARENTS: Readonly<Record<string, string[]>> = {
  reason: ['origin'],
  policy_change: ['origin'],
  behavior: ['expected'],
};

export const CASE_ROUTES = {
  cases: query(nothing, async ({ database, config: { curation } }) => {
    const revisions = await caseOutlines(database);
    const { stale } = staleCases(
      revisions.map((one) => one.case),
      curation.policies,
    );
    const staleIds = new Set(stale.map(({ id }) => id));
    return revisions.map(({ case: content, status, saved_at }) => ({
      ...caseRow(content),
      status,
      saved_at,
      is_stale: staleIds.has(content.id),
      needs_sign_off: status === 'draft' && signOffFindings(content, curation.policies).length > 0,
    }));
  }),

  case: query(z.object({ id: name }), async ({ store, database, config, by }, { id }) => {
    const { case: content, hash, revision, status, trace_key, file_text } = await storedCase(store, id);
    const history = await caseHistory(database, id);
    return {
      case: content,
      revision,
      status,
      trace_key,
      text: file_text || renderCase(content),
      problems: findingsAt(await checkCases([{ case: content, hash }], config), 'unsafe', 'incomplete'),
      needs_sign_off: signOffFindings(content, config.curation.policies).length > 0,
      may_clear_policy_flag: mayClearPolicyFlag(content, config.curation.policies, by),
      history: history.map(({ revision, status, saved_at, saved_by, case: { origin } }) => ({
        revision,
        status,
        saved_at,
        saved_by,
        policy_change: origin.policy_change ?? false,
      })),
    };
  }),

  'case/edit': change(
    'curate',
    seenCase.extend({ labels: caseLabels.partial() }),
    async (visit, { id, revision, labels }) => {
      const saved = await editCase(visit, { id, basedOn: revision }, (content) => {
        refuseNewCode(labels.assertions ?? [], content.assertions);
        if (labels.policy_change === false && !mayClearPolicyFlag(content, visit.config.curation.policies, visit.by)) {
          throw new UsageError("Only the policy's owner can say that this case changes no policy. Ask for a sign-off.");
        }
        // A sign-off that was typed into a file has no hash, and would go on to approve whatever is written here.
        const { signed_off_by, signed_off_hash } = content.origin;
        return [
          ...(signed_off_by && !signed_off_hash
            ? [[['origin', 'signed_off_hash'], behaviourHash(content)] as const]
            : []),
          ...Object.entries(labels).map(([field, value]) => [[...(PARENTS[field] ?? []), field], value] as const),
          [['origin', 'reviewed_by'], visit.by],
          [['origin', 'reviewed_at'], new Date().toISOString().slice(0, 10)],
        ];
      });
      return { status: saved.status };
    },
  ),

  'case/retire': change(
    'curate',
    seenCase.extend({ reason: retirementReason, note: prose.default('') }),
    async (visit, { id, revision, reason, note }) => {
      await retireCase(visit, { id, basedOn: revision }, reason, note);
    },
  ),

  'case/sign-off': change('curate', seenCase, async (visit, { id, revision }) => {
    await signOff(visit, { id, basedOn: revision });
  }),
};
