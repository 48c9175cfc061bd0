import { defineKind, failed, fields, PASSED } from '../kind.ts';
import { answerOf, finderIn, phraseFields, quoted } from '../phrases.ts';

export const containsAny = defineKind(['contains_any'], fields(phraseFields), ({ values, ...search }) => ({
  check: (observed) =>
    values.some(finderIn([answerOf(observed)], search)) ? PASSED : failed(`the answer has none of ${quoted(values)}`),
}));
