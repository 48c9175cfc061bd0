import fc from 'fast-check';
import { expect, test } from 'vitest';
import { adjustedMutualInformation } from '../../../bench/topics/agreement.ts';
import { tool } from '../../../evals/demo/templates.ts';
import { findGroups } from '../../../insights/topics/groups.ts';
import { areIntact, createNamer } from '../../../insights/topics/names.ts';
import { requestOf } from '../../../insights/topics/request.ts';
import { place, survey } from '../../../insights/topics/survey.ts';
import { packVector, scaleTo, similarities, unpackVector } from '../../../insights/topics/vectors.ts';
import { cosine } from '../../../lib/inference/embedder.ts';
import { seeded } from '../../../lib/statistics/permutation.ts';
import { runs } from '../../support/runs.ts';
import { requestsAbout, SUBJECTS } from './support.ts';

const chat = (...turns) => turns.map((content, i) => ({ role: i % 2 ? 'assistant' : 'user', content }));
const request = (asked, copies = 1) => ({ hash: asked, asked, context: '', embedding: '', topic_id: 0, copies });

function firstSurvey(sample) {
  const found = survey({ sample, names: [], lastId: 0, regroup: true });
  return { found, ids: place(sample, found).map(({ topic_id }) => topic_id) };
}

test.for([
  ['Hi! Where is order #W2378156? Thanks.', 'Where is order ?'],
  ['Hello. My name is NAME_bcdfghjklm. Roll over my 401k', 'Roll over my 401k'],
  ['Cancel my plan. You can reach me at EMAIL_bcdfghjklm.', 'Cancel my plan.'],
  ['Guten Tag! Wo bleibt mein Paket? Vielen Dank', 'Wo bleibt mein Paket?'],
  ['thank you', 'thank you'],
  ['88213 4410', ''],
])('of "%s", the request is "%s"', ([said, asked]) => {
  expect(requestOf(chat(said, 'Sorry, that failed.'))).toEqual({ asked, context: '' });
});

test("a chat's request skips small talk, and has the agent's questions but not its last answer", () => {
  const messages = chat(
    'hi',
    'How can I help?',
    'I need a taxi',
    'To which airport?',
    'Yes, that is great. My booking code is 3RK2T9.',
    'It failed.',
  );
  expect(requestOf(messages)).toEqual({ asked: 'I need a taxi', context: 'To which airport?' });
  expect(requestOf([])).toEqual({ asked: '', context: '' });
});

test('where the agent asked nothing, its first tools are the context', () => {
  const calls = ['find_account', 'book_pickup', 'book_pickup'].flatMap((name) => tool(name, {}, { status: 'ok' }));
  expect(requestOf([...chat('Collect two crates'), ...calls]).context).toBe('find account book pickup');
});

test.for([
  [2, 60],
  [12, 20],
  [40, 10],
])('%i planted groups of %i points are found without being told their number', ([count, size]) => {
  const random = seeded(count);
  const direction = () => scaleTo(Float32Array.from({ length: 64 }, () => random() - 0.5));
  const centres = Array.from({ length: count }, direction);
  const truth = Array.from({ length: count * size }, (_, i) => i % count);
  const points = truth.map((label) => scaleTo(direction().map((noise, at) => noise * 0.8 + centres[label][at])));
  const groups = findGroups(
    points,
    points.map(() => 1),
    'meaning',
  );
  expect(groups.map((group) => new Set(group.map((node) => truth[node])).size)).toEqual(Array(count).fill(1));
});

test('words alone group requests, and name each group by its own', () => {
  const truth = Object.keys(SUBJECTS).flatMap((subject) => Array(21).fill(subject));
  const { found, ids } = firstSurvey(
    Object.keys(SUBJECTS).flatMap((one) => requestsAbout(one, 21).map((said) => request(said))),
  );
  expect(adjustedMutualInformation(ids, truth)).toBeCloseTo(1);
  expect(found.topics.map(({ words }) => words.filter((word) => word in SUBJECTS)).sort()).toEqual(
    Object.keys(SUBJECTS)
      .sort()
      .map((subject) => [subject]),
  );
});

test('one request has no topic, unrelated ones share none, and a repeated one is a topic', () => {
  expect(firstSurvey([]).ids).toEqual([]);
  expect(firstSurvey([request('track my parcel')]).ids).toEqual([0]);
  const five = ['track my parcel', 'track the late parcel', 'reset my password', 'a tax invoice', 'kettle warranty'];
  expect(firstSurvey(five.map((said) => request(said))).ids).toEqual([1, 1, 0, 0, 0]);
  expect(firstSurvey(five.slice(1).map((said) => request(said, 50))).ids).toEqual([1, 2, 3, 4]);
});

test.for([
  [['Wo ist mein Paket?', 'Ich suche mein Paket', 'Hallo, das Paket ist weg'], 'paket'],
  [['我想退款', '请问怎么退款', '你好，我要退款'], '退款'],
  [['Где моя посылка?', 'Здравствуйте, посылка не пришла', 'Моя посылка потерялась'], 'посылка'],
  [['パスワードを忘れました', 'パスワードはどこですか', 'パスワードの変更'], 'パスワード'],
])('%s is named in its own language', ([texts, name]) => {
  const members = texts.map((said) => request(said));
  expect(createNamer(members).nameOf(members).join('')).toBe(name);
});

test('a topic in many languages is named by the words that recur, though none is common', () => {
  const others =
    'Kennwort contraseña senha wachtwoord hasło heslo lösenord salasana şifre jelszó parola adgangskode пароль 密码';
  const members = ['Passwort', 'mein Passwort', ...others.split(' ')].map((said) => request(said));
  expect(createNamer(members).nameOf(members)).toEqual(['passwort']);
});

test('no two topics share a name, and a word that one person used is in none', () => {
  const members = ['refund Quillfeather', 'refund please', 'a refund'].map((said) => request(said));
  const namer = createNamer(members);
  expect([namer.nameOf(members), namer.nameOf(members)]).toEqual([['refund'], ['refund', '2']]);
  expect(areIntact([['refund', ''], [], []])).toBe(true);
  expect(areIntact([['refund', ''], ['refund']])).toBe(false);
  expect(areIntact([['', '']])).toBe(false);
});

test('any requests are grouped the same way twice, into topics that exist and have different names', () => {
  const word = fc.oneof(
    fc.constantFrom('refund', 'card', 'lost', '退款', 'NAME_bcdfghjklm', '. '),
    fc.string({ unit: 'binary' }),
  );
  const texts = fc.array(
    fc.array(word, { maxLength: 5 }).map((words) => words.join(' ')),
    { maxLength: 25 },
  );
  fc.assert(
    fc.property(texts, (said) => {
      const sample = [...new Set(said.map((one) => requestOf(chat(one)).asked))]
        .filter(Boolean)
        .map((one) => request(one));
      const { found, ids } = firstSurvey(sample);
      expect(firstSurvey(sample).ids).toEqual(ids);
      expect(ids.every((id) => id === 0 || found.topics.some(({ topic_id }) => topic_id === id))).toBe(true);
      expect(areIntact(found.topics.map(({ words }) => words))).toBe(true);
      expect(found.topics.flatMap(({ words }) => words)).not.toContain('bcdfghjklm');
    }),
    runs(50),
  );
});

test('similarities are dot products, however many columns are zero', () => {
  const vector = fc.float32Array({ min: -1, max: 1, noNaN: true, minLength: 6, maxLength: 6 });
  const sparse = vector.map((values) => values.map((value) => (value < 0.2 && value > -0.8 ? 0 : value)));
  fc.assert(
    fc.property(sparse, fc.array(sparse), (one, others) => {
      for (const [i, alike] of similarities(one, others).entries()) expect(alike).toBeCloseTo(cosine(one, others[i]));
    }),
    runs(50),
  );
});

test('a stored embedding keeps its direction', () => {
  const random = seeded(1);
  const vector = scaleTo(Float32Array.from({ length: 384 }, () => random() - 0.5));
  expect(cosine(vector, unpackVector(packVector(vector)))).toBeCloseTo(1, 4);
});

test("the benchmark's score is scikit-learn's", () => {
  expect(adjustedMutualInformation([0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 2, 2])).toBeCloseTo(0.29879, 4);
});
