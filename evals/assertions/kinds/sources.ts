import { z } from 'zod';
import { plain } from '../../../lib/formats/answers/readings.ts';
import { CODE } from '../../../lib/formats/answers/reasoning.ts';
import { escapeRegExp } from '../../../lib/privacy/fields.ts';
import { answersOf, compiled, phraseList, quoted } from '../answer-text.ts';
import { defineKind, failed, fields, PASSED } from '../kind.ts';

/** `[2]`, `[^1]`, `[source: Returns]`, `【4:0†faq】`, or a link. */
const MARKER = /\[\^?\d+(?:, ?\d+)*\]|[[(](?:source|ref|doc)s?\b[^\])]{1,200}[\])]|【[^】]{1,200}】|https?:\/\/\S/i;

/** `items[0]` in code cites nothing. */
function hasMarker(written: string): boolean {
  const prose = written.replace(new RegExp(CODE, 'g'), (code) => code.replace(/(?<=[\w\])])\[/g, ''));
  return MARKER.test(plain(prose).replace(/\\(?=[[\]])|\*/g, ''));
}

/** `doc-1` is not cited by a mention of `doc-12`, and a bare number only counts in brackets. */
function cites(answer: string, id: string): boolean {
  if (/^\d+$/.test(id)) return answer.includes(`[${id}]`);
  return new RegExp(`(?<![\\w-])${escapeRegExp(plain(id))}(?![\\w-])`, 'i').test(answer);
}

const citationFields = fields({
  ids: phraseList.optional().describe('Each of these documents must be cited.'),
  pattern: z.string().min(1).optional().describe('What a citation looks like.'),
}).transform(({ ids, pattern }, context) => ({ ids, form: pattern ? compiled(pattern, '', context) : undefined }));

export const citation = defineKind(['citation_present', 'citation'], citationFields, ({ ids, form }) => ({
  check(observed) {
    const { retrieved = [] } = observed;
    // A link cites by its address, so the text counts both as written and as shown.
    const answers = answersOf(observed);
    const written = answers.map((one) => one.written).join('\n');
    const shown = answers.map((one) => one.shown).join('\n');
    const answer = `${plain(written)}\n${shown}`;
    const missing = ids?.filter((id) => !cites(answer, id)) ?? [];
    if (missing.length > 0) return failed(`the answer does not cite ${quoted(missing)}`);
    if (form)
      return form.test(written) || form.test(shown) ? PASSED : failed(`the answer has no citation like ${form}`);
    const cited = ids !== undefined || hasMarker(written) || retrieved.some((id) => cites(answer, id));
    return cited ? PASSED : failed('the answer cites nothing');
  },
}));

export const retrievedDocuments = defineKind(
  ['retrieved_documents', 'retrieved'],
  fields({ ids: phraseList, top: z.int().min(1).optional().describe('Count only this many of the best documents.') }),
  ({ ids, top }) => ({
    check({ retrieved }) {
      if (!retrieved) throw new Error('the target did not report what it retrieved');
      const counted = retrieved.slice(0, top);
      const missing = ids.filter((id) => !counted.includes(id));
      return missing.length === 0 ? PASSED : failed(`missed ${quoted(missing)}; got ${quoted(counted) || 'nothing'}`);
    },
  }),
);
