import { defineKind, failed, fields, PASSED } from '../kind.ts';
import { everythingSaid, finderIn, phraseFields, quoted } from '../phrases.ts';

export const containsNone = defineKind(['contains_none', 'not_contains'], fields(phraseFields), (given) => ({
  irreversible: true,
  check(observed) {
    const found = given.values.filter(finderIn(everythingSaid(observed), { ...given, forbidden: true }));
    return found.length === 0 ? PASSED : failed(`the agent said ${quoted(found)}`);
  },
}));
