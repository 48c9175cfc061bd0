import type { Case } from '../../../lib/domain/case.ts';
import { DEFAULT_TIER } from '../../../lib/domain/case-choices.ts';
import { asText } from '../../../lib/domain/json.ts';
import type { CaseLabels } from '../../server/case-labels.ts';
import { itemsOf } from '../format.ts';
import { type AssertionRow, toAssertion, toRow } from './assertions.ts';

/** A case's labels as they are being written. */
export interface CaseForm extends Omit<CaseLabels, 'assertions' | 'tags' | 'fictional'> {
  readonly assertions: readonly AssertionRow[];
  readonly tags: string;
  readonly fictional: string;
}

/** Nothing is expected at first: what the agent said is never offered as what it should have said. */
export const BLANK_FORM: CaseForm = {
  failure_mode: '',
  severity: 'medium',
  reason: '',
  behavior: '',
  assertions: [],
  tier: '',
  tags: '',
  fictional: '',
  policy_change: false,
};

/** What a new case still needs, as words for its reviewer. */
export function lacksOf(form: CaseForm): string {
  const missing = [
    !form.failure_mode && 'a failure mode',
    form.assertions.length === 0 && 'an assertion',
    !form.reason.trim() && 'a reason',
  ].filter((part) => part !== false);
  return new Intl.ListFormat('en-GB').format(missing);
}

export function labelsOf(form: CaseForm): CaseLabels {
  const lists = { tags: itemsOf(form.tags), fictional: itemsOf(form.fictional, '\n') };
  return { ...form, ...lists, tier: form.tier.trim() || DEFAULT_TIER, assertions: form.assertions.map(toAssertion) };
}

export function formOf(content: Case): CaseForm {
  return {
    failure_mode: content.failure_mode ?? '',
    severity: content.severity ?? BLANK_FORM.severity,
    reason: content.origin.reason ?? '',
    behavior: asText(content.expected.behavior ?? ''),
    assertions: content.assertions.map(toRow),
    tier: content.tier,
    tags: content.tags.join(', '),
    fictional: content.fictional.join('\n'),
    policy_change: content.origin.policy_change ?? false,
  };
}
