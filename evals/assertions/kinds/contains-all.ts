import { defineKind, failed, fields, PASSED } from '../kind.ts';
import { answerOf, finderIn, phraseFields, quoted } from '../phrases.ts';

export const containsAll = defineKind(['contains_all', 'contains'], fields(phraseFields), (given) => ({
  check(observed) {
    const found = finderIn([answerOf(observed)], given);
    const missing = given.values.filter((value) => !found(value));
    return missing.length === 0 ? PASSED : failed(`the answer lacks ${quoted(missing)}`);
  },
}));
