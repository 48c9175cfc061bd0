import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UsageError } from '../../../lib/domain/errors.ts';
import { corpusOf, loadCorpus } from '../../../lib/similarity/corpus.ts';
import { contaminatedBy, findOverlaps } from '../../../lib/similarity/overlap.ts';
import { probeOf } from '../../../lib/similarity/probe.ts';
import { project } from '../../support/cli.ts';
import { words } from '../../support/traces.ts';

const QUESTION = "My café's espresso grinder jams on dark roast beans. Isn't the burr covered by the warranty?";

function kindOf(said, prompt) {
  const corpus = corpusOf([{ name: 'prompt', text: `You are a support agent.\n${prompt}\nAnswer briefly.` }]);
  return findOverlaps(corpus, probeOf(said))[0]?.kind;
}

test.each([
  ['the same words', QUESTION, `User: ${QUESTION.toUpperCase()}`, 'verbatim'],
  ['a greeting around them', `Hi there! ${QUESTION} Thanks so much.`, QUESTION, 'verbatim'],
  [
    'a short question with two telling words',
    'Does my cello need a seat?',
    'Q: Does my cello need a seat?',
    'verbatim',
  ],
  ['an edit', QUESTION, QUESTION.replace('jams', 'keeps jamming').replace('the burr', 'this burr'), 'near'],
  ['one sentence of a long message', `${words(1, 30)}. ${QUESTION} ${words(2, 30)}`, QUESTION, 'near'],
  [
    'pseudonyms where the prompt has a name and an address',
    'I am NAME_bcdfghjklm, send the spare burr to ADDRESS_REDACTED before the festival.',
    'I am Ana de la Cruz, send the spare burr to 12 Old Mill Road, Flat 4, Leeds LS1 4AB before the festival.',
    'verbatim',
  ],
  [
    'the subject alone',
    QUESTION,
    'The warranty covers the grinder, except for burrs that dark beans have worn.',
    undefined,
  ],
  [
    'terms from a policy',
    'Please refund the price difference to my gift card.',
    'Refund the price difference to a gift card.',
    undefined,
  ],
])('%s', (_, said, prompt, kind) => expect(kindOf(said, prompt)).toBe(kind));

test.each([
  'Yes, please proceed.',
  'I want to cancel my reservation.',
  'What is the status of my order?',
  'I would like to speak to a human agent, please.',
  'Thank you so much for your help! That is all I needed today. Have a nice day.',
  'I apologize for any inconvenience this may have caused. Is there anything else I can help you with?',
])('a stock phrase is no leak: %s', (phrase) => expect(kindOf(phrase, phrase)).toBeUndefined());

test('a planted text is found in each source that holds it, and in no other', () => {
  fc.assert(
    fc.property(
      fc.array(fc.boolean(), { minLength: 1, maxLength: 12 }),
      fc.integer({ min: 4, max: 80 }),
      (holds, length) => {
        const planted = words('planted', length);
        const sources = holds.map((has, i) => ({ name: `s${i}`, text: `${words(i, i)} ${has ? planted : ''}` }));
        const expected = sources.filter((_, i) => holds[i]).map((source) => source.name);
        expect(contaminatedBy(corpusOf(sources), [planted])).toEqual(expected.sort());
      },
    ),
    { seed: 1 },
  );
});

test('reads text, data and source files as people save them', async () => {
  const { write, path } = project();
  const wrapped = QUESTION.replace(' on ', '\non ');
  const files = {
    'a.md': `> **User:** ${wrapped.replace('\n', '\r\n> ')}`,
    'b.json': JSON.stringify({ shots: JSON.stringify([`Example\n${wrapped}`]) }).replace('é', '\\u00e9'),
    'c.yaml': `q: '${QUESTION.replaceAll("'", "''")}'`,
    'd.py': `Q = ('${wrapped.replaceAll("'", "\\'").replace('\n', " '\n     '")}')`,
    'deep/utf16.txt': Buffer.from(`\ufeff${QUESTION}`, 'utf16le'),
    'latin1.txt': Buffer.from(QUESTION, 'latin1'),
  };
  for (const [name, content] of Object.entries(files)) write(`prompts/${name}`, content);
  write('prompts/node_modules/x.txt', QUESTION);
  write('prompts/logo.png', Buffer.from([0x89, 0, 0, 1]));
  const skipped = [];
  const corpus = await loadCorpus([`${path('prompts')}/`, path('prompts/a.md')], {
    onSkipped: (name) => skipped.push(name),
  });
  expect(findOverlaps(corpus, probeOf(QUESTION)).map((match) => match.kind)).toEqual(Array(6).fill('verbatim'));
  expect(corpus.sources.map((source) => source.name)).toEqual(
    Object.keys(files).map((name) => path(`prompts/${name}`)),
  );
  expect(skipped).toEqual([path('prompts/logo.png')]);
});

test('refuses a path that is missing or holds no text', async () => {
  const { write, path } = project();
  write('empty/blank.txt', ' \n');
  for (const name of ['missing', 'empty', 'empty/blank.txt'])
    await expect(loadCorpus([path(name)])).rejects.toThrow(UsageError);
});
