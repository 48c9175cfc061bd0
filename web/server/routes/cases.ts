import { z } from 'zod';
import { userFunction } from '../../../evals/assertions/kinds/custom.ts';
import { kindNamed } from '../../../evals/assertions/kinds.ts';
import { checkCases, findingsAt } from '../../../evals/cases/check.ts';
import { editCase, retireCase, signOff } from '../../../evals/cases/edit.ts';
import { renderCase } from '../../../evals/cases/files.ts';
import { behaviourHash, mayClearPolicyFlag, signOffFindings, staleCases } from '../../../evals/cases/policy.ts';
import { storedCase } from '../../../evals/cases/save.ts';
import { type CaseAssertion, retirementReason, SEVERITIES } from '../../../lib/domain/case.ts';
import { userTurns } from '../../../lib/domain/conversation.ts';
import { UsageError } from '../../../lib/domain/errors.ts';
import { canonicalJson } from '../../../lib/domain/json.ts';
import { type CaseOutline, caseHistory, caseOutlines } from '../../../lib/store/curation/cases.ts';
import { change, longText, name, noInput, query, revision } from '../route.ts';

const MAX_ITEMS = 1000;

/** The fields of a case that the page may set. The server writes the provenance, the reviewer and the sign-off. */
export const caseLabels = z.strictObject({
  failure_mode: name,
  severity: z.enum(SEVERITIES),
  reason: longText,
  behavior: longText,
  assertions: z.array(z.looseObject({ kind: name })).max(MAX_ITEMS),
  tier: name,
  tags: z.array(name).max(MAX_ITEMS),
  fictional: z.array(name).max(MAX_ITEMS),
  policy_change: z.boolean(),
});

export type CaseLabels = z.output<typeof caseLabels>;

/** A `function` assertion names code that the server would run, so only a case file may bring one in. */
export function refuseNewCode(wanted: readonly CaseAssertion[], stored: readonly CaseAssertion[]): void {
  const known = new Set(stored.map(canonicalJson));
  if (wanted.some((assertion) => kindNamed(assertion.kind) === userFunction && !known.has(canonicalJson(assertion)))) {
    throw new UsageError('An assertion that runs a function can only be written in a case file.');
  }
}

const PREVIEW_LENGTH = 160;

export interface CaseRow {
  readonly id: string;
  /** The user's last words. */
  readonly input: string;
  readonly failure_mode: string;
  readonly severity: string;
  readonly reviewed_by: string;
  /** The model that drafted it, or empty. */
  readonly generated_by: string;
}

/** What a table shows of a case. */
export function caseRow({ id, input, failure_mode = '', severity, origin }: CaseOutline['case']): CaseRow {
  const said = userTurns(input.messages).at(-1) ?? '';
  return {
    id,
    input: said.slice(0, PREVIEW_LENGTH),
    failure_mode,
    severity: severity ?? '',
    reviewed_by: origin.reviewed_by ?? '',
    generated_by: origin.generated_by ?? '',
  };
}

const seenCase = z.object({ id: name, revision });

/** The labels that do not stand at the top of a case file. */
const PARENTS: Readonly<Record<string, string[]>> = {
  reason: ['origin'],
  policy_change: ['origin'],
  behavior: ['expected'],
};

export const CASE_ROUTES = {
  cases: query(noInput, async ({ database, config: { curation } }) => {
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
    async (context, { id, revision, labels }) => {
      const saved = await editCase(context, { id, basedOn: revision }, (content) => {
        refuseNewCode(labels.assertions ?? [], content.assertions);
        if (
          labels.policy_change === false &&
          !mayClearPolicyFlag(content, context.config.curation.policies, context.by)
        ) {
          throw new UsageError("Only the policy's owner can say that this case changes no policy. Ask for a sign-off.");
        }
        // A sign-off that was typed into a file has no hash, and would go on to approve whatever is written here.
        const { signed_off_by, signed_off_hash } = content.origin;
        return [
          ...(signed_off_by && !signed_off_hash
            ? [[['origin', 'signed_off_hash'], behaviourHash(content)] as const]
            : []),
          ...Object.entries(labels).map(([field, value]) => [[...(PARENTS[field] ?? []), field], value] as const),
          [['origin', 'reviewed_by'], context.by],
          [['origin', 'reviewed_at'], new Date().toISOString().slice(0, 10)],
        ];
      });
      return { status: saved.status };
    },
  ),

  'case/retire': change(
    'curate',
    seenCase.extend({ reason: retirementReason, note: longText.default('') }),
    async (context, { id, revision, reason, note }) => {
      await retireCase(context, { id, basedOn: revision }, reason, note);
    },
  ),

  'case/sign-off': change('curate', seenCase, async (context, { id, revision }) => {
    await signOff(context, { id, basedOn: revision });
  }),
};
