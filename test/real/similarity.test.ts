import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import {
  clusterInMemory,
  clusterInStore,
  messagesIn,
  plantAll,
  scoreClusters,
} from '../../bench/similarity/duplicates.ts';
import { LANGUAGES } from '../../bench/similarity/languages.ts';
import { goldpanChecker, scoreLeaks } from '../../bench/similarity/leaks.ts';
import { readTexts } from '../../bench/support/data.ts';
import { draftFromCandidate } from '../../evals/cases/cut.ts';
import { saveCase } from '../../evals/cases/save.ts';
import { findLeaks, loadParaphraseModel, unreadCases } from '../../evals/contamination.ts';
import { freeze } from '../../evals/datasets/freeze.ts';
import { contaminationConfig } from '../../lib/config/pipeline.ts';
import { cacheFolder } from '../../lib/inference/model.ts';
import { corpusOf } from '../../lib/similarity/corpus.ts';
import { findDuplicates } from '../../lib/similarity/duplicates.ts';
import { aCase, caseText, curatorOn, labelled } from '../support/cases.ts';
import { project, SHARED } from '../support/cli.ts';
import { freshStore, pipelineOn } from '../support/store.ts';
import { trace } from '../support/traces.ts';

const MODEL = contaminationConfig.parse({}).model;
let model;

beforeAll(async () => {
  model = await loadParaphraseModel(MODEL);
  expect(model.unchecked).toBeUndefined();
});

test('dedup finds 99% of lightly edited copies and wrongly merges at most 0.5%', async () => {
  const rows = plantAll(readTexts('gsm8k-background'), 7);
  const clusters = await clusterInStore(
    (await freshStore()).database,
    rows.map((row) => row.text),
    'tutor',
  );
  const { copy, ...merged } = scoreClusters(rows, clusters);
  expect(copy).toBeGreaterThanOrEqual(0.99);
  expect(Math.max(...Object.values(merged))).toBeLessThanOrEqual(0.005);
});

test.each(Object.keys(LANGUAGES))('in lower-case %s, it finds over 90% of the copies', (code) => {
  const rows = plantAll(messagesIn(code), 7, LANGUAGES[code]);
  const { copy, amount } = scoreClusters(rows, clusterInMemory(rows.map((row) => row.text)));
  expect([copy > 0.9, amount]).toEqual([true, 0]);
});

test('the check finds every verbatim leak and 90% of reworded ones, with at most 2% false alarms', async () => {
  const { verbatim, reworded, falseAlarms } = await scoreLeaks('gsm8k-rephrased', goldpanChecker(model));
  expect(verbatim).toBe(1);
  expect(reworded).toBeGreaterThanOrEqual(0.9);
  expect(Math.max(...falseAlarms)).toBeLessThanOrEqual(0.02);
});

test('a model in a folder finds a rewording among real policies, and leaves a case that they only answer', async () => {
  const goldpan = project({ HF_HUB_OFFLINE: '1' });
  const said = {
    reworded: 'How can I get my money back for a flight that the airline cancelled?',
    answered: 'My status bar shows that Airplane Mode is currently on. What should I do next?',
  };
  for (const [id, content] of Object.entries(said)) {
    goldpan.write(`cases/${id}.yaml`, stringify({ id, input: { messages: [{ role: 'user', content }] } }));
  }
  const shot = 'What is the way to obtain a refund when the airline has called off my flight?';
  goldpan.write('shots.json', JSON.stringify([{ role: 'user', content: shot }]));
  const corpus = ['shots.json', join(SHARED, 'data/policies')];
  goldpan.write('goldpan.yaml', stringify({ contamination: { corpus, model: join(cacheFolder(), 'models', MODEL) } }));

  const { status, json } = await goldpan.run(['contamination', 'check', '--cases', 'cases', '--json']);
  expect(status).toBe(1);
  expect(json.hits).toMatchObject([
    { case_id: 'reworded', source: 'shots.json', kind: 'paraphrase', source_text: shot },
  ]);
});

test('a rewording is a duplicate, but not with another amount, a negation, another place or another last turn', async () => {
  const original = 'Can I bring my 6 kg cat in the cabin on an international flight from Oslo?';
  const reworded = 'Is a 6 kg cat allowed to travel with me in the passenger cabin when flying abroad from Oslo?';
  const conversations = [
    [original],
    [reworded],
    [reworded.replace('6', '9')],
    [reworded.replace('allowed', 'not allowed')],
    [reworded.replace('Oslo', 'Bergen')],
    [original, 'Then book it.'],
    [reworded, 'What does that cost?'],
  ];
  const items = conversations.map((texts, at) => ({ id: String(at), texts }));
  expect(await findDuplicates(items, model.embedder)).toEqual([{ id: '1', duplicate_of: '0', kind: 'paraphrase' }]);
});

test('the model lets a server take other requests between texts', async () => {
  const order = [];
  setImmediate(() => order.push('request'));
  await model.embedder.embed('A sentence that no other test has embedded.');
  expect([...order, 'embedded']).toEqual(['request', 'embedded']);
});

test('no rewording is found in a script that the model cannot read, nor past a shared template', async () => {
  const [asked, others] = [0, 60].map((from) => messagesIn('hi').slice(from, from + 20));
  const items = asked.map((text, at) => ({ id: String(at), texts: [text] }));
  expect(await findDuplicates(items, model.embedder)).toEqual([]);
  const cases = asked.map((text, at) => aCase(`c-${at}`, {}, text));
  const leaks = await findLeaks(cases, corpusOf([{ name: 'prompt', text: others.join('\n\n') }]), model);
  expect(leaks.filter(({ kind }) => kind === 'paraphrase')).toEqual([]);
  expect(unreadCases(cases, model)).toBe(20);

  const template = readTexts('gsm8k-background').slice(0, 6).join(' ');
  const requests = [
    'My card was swallowed by the machine near the station. ',
    'Tell me about fees for sending money abroad. ',
  ];
  const long = requests.map((text, at) => ({ id: String(at), texts: [`${template} ${text.repeat(12)}`] }));
  expect(await findDuplicates(long, model.embedder)).toEqual([]);
});

test('a document that cannot be read keeps the check from passing, until its text stands beside it', async () => {
  const goldpan = project();
  goldpan.write('cases/a.yaml', caseText('a'));
  goldpan.write('kb/prompt.md', 'Be brief.');
  goldpan.write('kb/manual.pdf', '%PDF-1.7');
  const check = async () =>
    (await goldpan.run(['contamination', 'check', '--cases', 'cases', '--corpus', 'kb'])).status;
  expect(await check()).toBe(3);
  goldpan.write('kb/manual.txt', 'Descale the boiler monthly.');
  expect(await check()).toBe(0);
});

test("a freeze refuses the system's own answer in other words, and takes a corrected one", async () => {
  const store = await freshStore();
  const answer = 'Your refund has been approved, and the money will reach your account within 5 business days.';
  const messages = [
    { role: 'user', content: 'Where is my refund?' },
    { role: 'assistant', content: answer },
  ];
  await (await pipelineOn(store))([trace('a', { outcome: 'failure', messages })]);
  const curator = curatorOn(store);
  const draft = labelled(await draftFromCandidate(store, curator.config, 'a'));
  const frozen = async (expected, revision) => {
    await saveCase(curator, { ...draft, expected: { answer: expected } }, revision);
    return freeze(curator, { dataset: 'core', model });
  };
  const reworded = 'We approved the refund, so expect the funds in your account in 5 business days.';
  expect((await frozen(reworded, 0)).problems).toMatchObject([{ cause: expect.stringContaining('reworded') }]);
  expect((await frozen(reworded.replace('5', '10'), 1)).outcome).toBe('frozen');
});
