import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { generateCases } from '../../../evals/cases/generate.ts';
import { readSpreadsheet } from '../../../evals/cases/import.ts';
import { packagePath } from '../../../lib/domain/package.ts';
import { createChatClient } from '../../../lib/http/chat.ts';
import { openStore } from '../../../lib/store/open.ts';
import { curatorOn } from '../../support/cases.ts';
import { project, scratchFolder } from '../../support/cli.ts';

let curator;
beforeAll(async () => {
  curator = curatorOn(await openStore({ dataFolder: scratchFolder() }));
});
afterAll(() => curator.store.close());

function read(content, options = {}) {
  const { write, path } = project();
  return readSpreadsheet(curator, path(write('sheet.csv', content)), options);
}

const pairs = ({ cases }) => cases.map(({ input, expected }) => [input.messages[0].content, expected.answer]);
const PAIRS = [
  ['Is the café open, or not?', 'Yes;\nuntil 6'],
  ['What does a 12" tray cost?', '14'],
];

test.each([
  'question,answer\n"Is the café open, or not?","Yes;\nuntil 6"\n"What does a 12"" tray cost?",14\n',
  '\uFEFFsep=;\r\nOur questions;;\r\n;;\r\n;Expected Answer;User question\r\n1;"Yes;\r\nuntil 6";Is the café open, or not?\r\n;;\r\n2;14;What does a 12" tray cost?',
  'Q\tA\rIs the\u00a0café open, or not? \t"Yes;\runtil 6"\rQ\tA\rWhat does a 12" tray cost?\t14\r',
])('a spreadsheet gives the same cases however it was saved (%#)', async (text) => {
  expect(pairs(await read(text))).toEqual(PAIRS);
});

test('a workbook gives them too', async () => {
  expect(pairs(await readSpreadsheet(curator, packagePath('test/evals/cases/questions.xlsx'), {}))).toEqual(PAIRS);
});

test('labels and unknown columns are kept, personal data is replaced, and a bad row is named', async () => {
  const rows = [
    'Frage,Antwort,Severity,Tags,Ticket,Reviewer',
    'Can you write to ines@gmail.com?,No,HIGH,"mail, gdpr",OPS-1,Priya Raman',
    ',Orphan',
    'Why,Because,awful',
    'One, two,three,low,a,b,c',
    'Can you write to ines@gmail.com?,Yes',
  ];
  const { cases, rejected, filtered } = await read(rows.join('\n'), {
    questionColumn: 'Frage',
    answerColumn: 'antwort',
  });
  expect(cases).toMatchObject([
    { severity: 'high', tags: ['mail', 'gdpr'], columns: { Ticket: 'OPS-1' }, origin: { reviewed_by: 'Priya Raman' } },
  ]);
  expect(JSON.stringify(cases)).not.toContain('ines');
  expect(filtered).toContain(2);
  expect(rejected.map(({ line }) => line)).toEqual([3, 4, 5, 6]);
});

test.each([
  ['question,answer\n```', /no rows/],
  ['a;b\n1;2', /--question-column/],
  ['question,answer\n"open,x\ny,z', /never closed/],
  [Buffer.from('question,answer\ncaf\xe9,x', 'latin1'), /UTF-8/],
])('a file that cannot be read says why (%#)', async (content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});

test('generated drafts are marked, have no reviewer, and neither send nor keep personal data', async () => {
  const passages = [];
  const server = createServer(async (request, response) => {
    const passage = (await json(request)).messages[1].content;
    passages.push(passage);
    const draft = { question: 'Can I ask bo@gmail.com for a refund?', answer: 'Within 14 days.' };
    const content = passage.includes('Refunds') ? JSON.stringify(draft) : 'Sorry';
    response.end(JSON.stringify({ choices: [{ message: { content } }] }));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close());
  const client = createChatClient({ baseUrl: `http://127.0.0.1:${server.address().port}/v1`, model: 'm' });
  const sources = [
    { name: 'refunds.md', text: 'Refunds take 14 days, as ines@gmail.com found.' },
    { name: 'other.md', text: 'Nothing here.' },
  ];
  const { cases, failures } = await generateCases(curator, sources, { client, model: 'm', count: 5 });
  expect(cases.map(({ origin }) => origin)).toEqual([
    { source: 'synthetic', document: 'refunds.md', generated_by: 'm' },
  ]);
  expect(failures).toEqual([expect.stringMatching(/^other\.md/)]);
  expect(JSON.stringify([cases, passages])).not.toContain('gmail');
});
