import { hash } from 'node:crypto';
import { trace, words } from '../../support/traces.ts';

const ENDINGS = ['The parcel is on its way.', 'Your voucher covers the remainder.'];

/** No signal tells the two kinds apart: a failure only offers a voucher. */
export function run(id, failed, fields = {}) {
  const messages = [
    { role: 'user', content: words(id) },
    { role: 'assistant', content: ENDINGS[Number(failed)] },
  ];
  return trace(id, { outcome: undefined, messages, ...fields });
}

/** Half of them fail. Their ids are `PREFIX-bad-N` and `PREFIX-good-N`. */
export const runs = (prefix, count, fieldsOf = () => ({})) =>
  Array.from({ length: count }, (_, i) => {
    const failed = i % 2 === 0;
    return run(`${prefix}-${failed ? 'bad' : 'good'}-${i}`, failed, fieldsOf(failed, i));
  });

export const withOutcome = (failed) => ({ outcome: failed ? 'failure' : 'success' });
export const coin = (seed) => hash('sha1', `${seed}`, 'buffer')[0] < 128;
