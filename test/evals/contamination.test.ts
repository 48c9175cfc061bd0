// `contamination check` and the duplicate check without a model. test/real/similarity.test.ts has the model.
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { findDuplicateCases } from '../../evals/contamination.ts';
import { caseSchema } from '../../lib/domain/case.ts';
import { project, scratchFolder } from '../support/cli.ts';

const QUESTION = 'My espresso grinder jams on dark roast beans. Is the burr covered by the warranty?';
const ANSWER = 'Ceramic burrs are replaced free within eighteen months, provided the hopper seal is intact.';

const caseOf = (id, said, fields = {}) => ({
  id,
  input: { messages: [said].flat().map((content) => ({ role: 'user', content })) },
  ...fields,
});

function withCases(cases, env = { HF_HUB_OFFLINE: '1' }) {
  const goldpan = project({ GOLDPAN_CACHE: scratchFolder(), ...env });
  for (const one of cases) goldpan.write(`cases/${one.id}.yaml`, stringify(one));
  return { ...goldpan, check: (...args) => goldpan.run(['contamination', 'check', '--cases', 'cases', ...args]) };
}

test('reports leaked inputs and expected answers with both passages, and needs no store', async () => {
  const goldpan = withCases([
    caseOf('answer', 'Hello', { expected: { answer: ANSWER } }),
    caseOf('context', 'Hello', { context: { retrieved_chunks: [ANSWER] }, expected: { must_not: [ANSWER] } }),
    caseOf('input', QUESTION),
    caseOf('retired', QUESTION, { retired: { reason: 'contaminated' } }),
  ]);
  goldpan.write('prompt.md', `Be brief.\n\nUser: ${QUESTION}\n`);
  goldpan.write('kb/faq.json', JSON.stringify({ text: ANSWER.replace('free', 'at no charge') }));

  const { status, json } = await goldpan.check('--corpus', 'prompt.md', 'kb', '--json');
  expect(status).toBe(1);
  expect(json).toMatchObject({
    cases: 3,
    paraphrases_checked: false,
    hits: [
      { case_id: 'answer', source: 'kb/faq.json', kind: 'near', field: 'expected.answer', case_text: ANSWER },
      { case_id: 'input', source: 'prompt.md', kind: 'verbatim', source_line: 3, source_text: `User: ${QUESTION}` },
    ],
  });
  const { stdout } = await goldpan.check('--corpus', 'prompt.md', '--corpus', 'kb');
  expect(stdout).toContain(`cases/input.yaml:5\n    ${QUESTION}\n  prompt.md:3`);
  expect(existsSync(goldpan.path('.goldpan'))).toBe(false);
});

test.each([
  ['answered 503', (_, response) => response.writeHead(503).end()],
  ['was silent', () => {}],
])('exits 3 when the hub %s and nothing was found; case files are no part of the corpus', async (cause, answer) => {
  const hub = createServer(answer);
  await new Promise((resolve) => hub.listen(0, '127.0.0.1', resolve));
  const goldpan = withCases([caseOf('clean', QUESTION)], {
    HF_HUB_OFFLINE: '',
    HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}`,
  });
  goldpan.write('prompt.md', 'Be brief.');
  const { status, json, stderr } = await goldpan.check('--corpus', '.', '--json').finally(() => hub.close());
  expect([status, json]).toEqual([3, { cases: 1, hits: [], paraphrases_checked: false }]);
  expect(stderr).toContain(`the model hub ${cause}`);
});

test('refuses to pass on no corpus, a missing one or a broken case', async () => {
  const goldpan = withCases([caseOf('clean', QUESTION)]);
  expect((await goldpan.check()).status).toBe(2);
  expect((await goldpan.check('--corpus', 'missing')).status).toBe(2);
  goldpan.write('cases/broken.yaml', 'id: broken\n');
  const { status, stderr } = await goldpan.check('--corpus', goldpan.write('prompt.md', 'Be brief.'));
  expect([status, stderr]).toEqual([2, expect.stringContaining('cases/broken.yaml:1')]);
});

test('cases are duplicates only with the same turns in the same situation', async () => {
  const cases = [
    caseOf('first', `I am NAME_bcdfghjklm. ${QUESTION}`),
    caseOf('same', `I am NAME_zxwvtsrqpn. ${QUESTION}`),
    caseOf('typo', `I am NAME_zxwvtsrqpn. ${QUESTION.replace('grinder', 'grindr')}`),
    caseOf('later-turn', [`I am NAME_bcdfghjklm. ${QUESTION}`, 'Thanks']),
    caseOf('other-mocks', `I am NAME_bcdfghjklm. ${QUESTION}`, {
      context: { tool_mocks: { warranty: { returns: false } } },
    }),
  ];
  expect(
    await findDuplicateCases(
      cases.map((one) => caseSchema.parse(one)),
      { unchecked: 'no model' },
    ),
  ).toEqual([
    { id: 'same', duplicate_of: 'first', kind: 'verbatim' },
    { id: 'typo', duplicate_of: 'first', kind: 'near' },
  ]);
});
