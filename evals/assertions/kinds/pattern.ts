import { z } from 'zod';
import { flag } from '../../../lib/domain/fields.ts';
import type { Readings } from '../../../lib/formats/answers/readings.ts';
import { plain } from '../../../lib/formats/answers/readings.ts';
import { defineKind, failed, fields, PASSED } from '../kind.ts';
import { answerOf, compiled, everythingSaid, namesHiddenParts, raw } from '../phrases.ts';

const schema = fields({
  pattern: z.string().min(1),
  // With `g` or `y`, an expression would carry its position from one trial to the next.
  flags: z
    .string()
    .regex(/^[imsuv]*$/, 'may hold i, m, s, u and v')
    .default(''),
  negate: flag.default(false).describe('The pattern must not match.'),
  raw,
}).transform((given, context) => ({ ...given, expression: compiled(given.pattern, given.flags, context) }));

const GROUPS_AND_COUNTS = /(?<!\\)\(\?(?:<?[=!]|<\w+>|:)|(?<!\\)\{[\d,]+\}/g;
/** Markup, code, an address, or characters that the shown text may have in another form. */
const ABOUT_WRITING = /[`<>#_/&~{@=]|\\[*[(|\\nrtuxpP]|\\\.[a-z(]|\[[^\]]*\*|http|[^ -~\p{L}]/u;
/** Such as `^[^*]*$`, which would match any text once its markup is gone. */
const RULES_OUT = /^\^.*(?:\[\^|\(\?!|\\x)/;

/** A look-alike within the words of a pattern, which the shown text never has. */
const PASTED = /(?<=[\p{L}\d])[’ʼ\u2010\u2011\u00a0\u202f](?=\p{L})(?![^[]*\])/gu;

/** The forms of the text in which a match counts. */
function formsFor({ pattern, negate, raw: isRaw }: z.output<typeof schema>): (keyof Readings)[] {
  if (isRaw || namesHiddenParts(pattern)) return ['raw'];
  if (!ABOUT_WRITING.test(pattern.replace(GROUPS_AND_COUNTS, ''))) {
    // A forbidden number or key must not leave in the address of a link.
    return negate && /\d|\\d|A-Z/.test(pattern) ? ['shown', 'written'] : ['shown'];
  }
  return !negate && RULES_OUT.test(pattern) ? ['written'] : ['shown', 'written'];
}

export const pattern = defineKind(['pattern', 'regex', 'matches'], schema, (given) => {
  const { expression, negate } = given;
  const forms = formsFor(given);
  const ofShown = new RegExp(given.pattern.replace(PASTED, plain), given.flags);
  const matches = (said: readonly Readings[]): boolean =>
    forms.some((form) => (form === 'shown' ? ofShown : expression).test(said.map((one) => one[form]).join('\n')));
  return {
    // What an unfinished trial lacks could match a pattern such as `^$`.
    irreversible: negate && !expression.test(''),
    check(observed) {
      if (!negate) return matches([answerOf(observed)]) ? PASSED : failed(`the answer does not match ${expression}`);
      const isSaid = matches([answerOf(observed)]) || matches(everythingSaid(observed));
      return isSaid ? failed(`the agent's words match ${expression}`) : PASSED;
    },
  };
});
