import { stringify } from 'yaml';
import { caseOf } from '../../evals/cases/files.ts';
import { toConfig } from '../../lib/config/schema.ts';
import { words } from './traces.ts';

/** No model is fetched, so a freeze leaves rewordings unchecked. */
export const OFFLINE = { HF_HUB_OFFLINE: '1', GOLDPAN_CACHE: '/nonexistent' };
export const NO_MODEL = { unchecked: 'no model in this test' };

/** The fields of a complete, hand-written case. */
export function fieldsOf(id, fields = {}, said = words(id)) {
  return {
    id,
    failure_mode: 'wrong_answer',
    severity: 'high',
    input: { messages: [{ role: 'user', content: said }] },
    assertions: [{ kind: 'no_tool_called', tool: 'refund_create' }],
    ...fields,
    origin: { source: 'hand_written', reviewed_by: 'support_lead', reason: 'It guessed.', ...fields.origin },
  };
}

export const aCase = (...args) => caseOf(fieldsOf(...args));
export const caseText = (...args) => stringify(fieldsOf(...args));

/** What a reviewer adds to a draft. The recorded answer fails it. */
export function labelled(draft) {
  const { origin, failure_mode, severity } = fieldsOf(draft.id);
  const assertions = [{ kind: 'contains_all', values: ['sorry'] }];
  const { reviewed_by, reason } = origin;
  return caseOf({ ...draft, failure_mode, severity, assertions, origin: { ...draft.origin, reviewed_by, reason } });
}

export const curatorOn = (store, settings = {}, by = 'support_lead') => ({
  store,
  config: toConfig(settings),
  by,
});
