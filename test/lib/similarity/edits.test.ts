import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Clusters } from '../../../lib/similarity/clusters.ts';
import { signatureOf } from '../../../lib/similarity/signature.ts';

function sameCluster(a, b) {
  const clusters = new Clusters();
  const [one, other] = [a, b].map((text) => clusters.assign(signatureOf([text].flat())).cluster);
  return one === other;
}

const LONG =
  'I ordered a walnut bookshelf for $1,250.50 last spring and the courier left the parcel outside in the rain, so three shelves are warped. I would like the damaged boards replaced and shipped from Boston to Denver before my housewarming party.';
const TEMPLATE = `${LONG} This form was filled in on the returns page of the furniture shop, under the terms that apply.`;

describe('a lightly edited copy joins its original', () => {
  test.each([
    ['case and punctuation', LONG.toUpperCase().replace(/[,.] /g, '  ')],
    ['a greeting', `Hi there! Quick question: ${LONG} Thanks in advance.`],
    ['typos', LONG.replace('bookshelf', 'bokshelf').replace('courier', 'cuorier').replace('damaged', 'damagef')],
    ['a typo in a number word', LONG.replace('three', 'thre')],
    ['a word left out', LONG.replace('walnut ', '')],
    ['a word replaced', LONG.replace('parcel', 'package')],
    ['two words swapped', LONG.replace('damaged boards', 'boards damaged')],
    ['a word split', LONG.replace('housewarming', 'house warming')],
    ['an amount written another way', LONG.replace('$1,250.50', '1250.5')],
    ['a number in digits', LONG.replace('three', '3')],
    ['a sign-off', `${LONG} Sent from my iPhone`],
    ['accents and invisible characters', LONG.replace('walnut', 'wál\u200bnut')],
  ])('%s', (_, copy) => expect(sameCluster(LONG, copy)).toBe(true));

  test.each([
    ["My card hasn't arrived yet.", 'my card has not arrived yet'],
    ['Where is my order?', 'Hello, where is my ordr? Thanks!'],
    ['我的包裹还在仓库里，请问什么时候可以发货给我？', '我的包裹还在仓库里 请问什么时候可以发货给我呀'],
  ])('%s', (a, b) => expect(sameCluster(a, b)).toBe(true));
});

describe('another case stays apart', () => {
  test.each([
    ['an amount', LONG.replace('1,250.50', '1,250.60')],
    ['an amount in words', LONG.replace('three', 'four')],
    ['a currency', LONG.replace('$', '€')],
    ['a negation', LONG.replace('would like', 'would not like')],
    ['a negating prefix', LONG.replace('damaged', 'undamaged')],
    ['a place', LONG.replace('Denver', 'Austin')],
    ['the direction', LONG.replace('Boston to Denver', 'Denver to Boston')],
    ['a further request', `${LONG} Also close my loyalty account.`],
  ])('%s', (_, other) => expect(sameCluster(LONG, other)).toBe(false));

  test.each([
    ['I want to cancel my flight to Paris', 'I want to change my flight to Paris'],
    ["Why isn't my card working?", "Why isn't my virtual card working?"],
    ['Move money to my savings', 'Move money from my savings'],
    ['How can I top up?', 'How much can I top up?'],
    ['Set my balance to -5', 'Set my balance to 5'],
    ['Hello', 'Thanks'],
    ['Is there a vaccine against hepatitis A for children?', 'Is there a vaccine against hepatitis for children?'],
    ['Is there a vaccine against hepatitis A?', 'Is there a vaccine against hepatitis E?'],
    ['👍', '👎'],
  ])('%s / %s', (a, b) => expect(sameCluster(a, b)).toBe(false));

  test('a short request after a long template or history', () => {
    expect(sameCluster(`${TEMPLATE} Cancel my order.`, `${TEMPLATE} Track my order.`)).toBe(false);
    expect(sameCluster([TEMPLATE, 'Yes'], [TEMPLATE, 'No'])).toBe(false);
  });
});

describe('a name, a place or a code is never a typo', () => {
  test.each([
    ['Do I need a visa for *?', 'Ireland', 'Iceland'],
    ['* is where I want to send the parcel', 'Gambia', 'Zambia'],
    [`${LONG} It goes on to * after that, by rail or by road.`, 'Denver', 'Austin'],
    [`${LONG} It goes on to * after that, by rail or by road.`, 'Sudan', 'South Sudan'],
    ['Please add * to my booking as a second passenger', 'Arnold', 'Ronald'],
    ['Please add * to my booking as a second passenger', 'Jon', 'John'],
    ['Please cancel the booking * for me today', 'KQWERA', 'KQWARA'],
    ['Please cancel the booking * for me today', 'KQWERA', 'QKWERA'],
    [`${LONG} The label on the box says * in large print.`, 'ZX4ABC', 'ZX4ABD'],
    [`${LONG} We sat in row * during the whole of the flight.`, '12A', '12I'],
    ['How do I read a whole file into memory in * quickly?', 'C++', 'C#'],
    ['Can a patient with blood group * give blood to me?', 'A+', 'A-'],
    [`${LONG} The water has too much * in it for the fish.`, 'nitrate', 'nitrite'],
    ['Why does the function * give me an empty answer?', 'get_user', 'get_users'],
    ['Czy potrzebuję wizy na wyjazd do * tego lata?', 'Irlandii', 'Islandii'],
    ['Brauche ich für * ein Visum oder reicht der Pass?', 'Irland', 'Island'],
    ['¿Necesito un visado para viajar a * en verano?', 'Gambia', 'Zambia'],
    ['Mon code est * et je voudrais changer de vol', 'PLOUTA', 'PLOURA'],
    ['Нужна ли мне виза для поездки в * этим летом?', 'Ирландию', 'Исландию'],
    ['هل أحتاج إلى تأشيرة للسفر إلى * هذا الصيف', 'غامبيا', 'زامبيا'],
    ['我今年夏天想去*旅行，需要办理签证吗？', '冈比亚', '赞比亚'],
  ])('%s: %s, %s', (text, one, other) => {
    const pair = [one, other].map((word) => text.replace('*', word));
    expect(sameCluster(...pair)).toBe(false);
    expect(sameCluster(...pair.map((said) => said.toLowerCase()))).toBe(false);
  });

  test.each([
    ['Meine Bestellung ist noch nicht angekommen', 'Guten Tag, meine Bestelung ist noch nicht angekommen. Danke!'],
    ['Где сейчас находится моя посылка?', 'Здравствуйте! Где сейчас находтся моя посулка?'],
    ['我的包裹还在仓库里，什么时候可以发货给我？', '你好，我的包裹还仓库里，什么时候可以发货给我？谢谢'],
  ])('but a slip in another word is one, in any language: %s', (a, b) => expect(sameCluster(a, b)).toBe(true));
});

describe('a contact line', () => {
  const ASKED = 'Where is my replacement card?';

  test.each([
    ' You can reach me at EMAIL_REDACTED or PHONE_REDACTED.',
    '\n\nKind regards,\nNAME_REDACTED\nAcme Freight | PHONE_REDACTED',
    ' Call me on +1 415 555 0132 if needed.',
    ' My email is EMAIL_REDACTED. You can also call me on PHONE_REDACTED.',
    '\nEmail: EMAIL_REDACTED\nPhone: PHONE_REDACTED',
    ' Email: jo.brandt@example.org',
    ' Rückfragen gerne per Telefon unter PHONE_REDACTED.',
    ' 我的邮箱是EMAIL_REDACTED。',
  ])('leaves a copy a copy: %s', (line) => expect(sameCluster(ASKED, ASKED + line)).toBe(true));

  test('also without full stops, at the start, and in place of another', () => {
    expect(sameCluster(ASKED, 'where is my replacement card my email is EMAIL_REDACTED')).toBe(true);
    expect(sameCluster(`Hi, this is NAME_REDACTED. ${ASKED}`, `${ASKED} Tel: PHONE_REDACTED`)).toBe(true);
  });

  test.each([
    [ASKED, `${ASKED} Change my email to EMAIL_REDACTED.`],
    [ASKED, `${ASKED} Do not call me on PHONE_REDACTED.`],
    [ASKED, `${ASKED} Bitte meine E-Mail ändern auf EMAIL_REDACTED.`],
    [`${ASKED} My number is 40517731.`, `${ASKED} My number is 40517732.`],
    ['could you please verify my email EMAIL_REDACTED', 'could you please verify my phone PHONE_REDACTED'],
    [[ASKED], [ASKED, 'My email is EMAIL_REDACTED']],
  ])('is not a request or an answer: %s / %s', (a, b) => expect(sameCluster(a, b)).toBe(false));
});

test('any text matches itself retyped, and never itself with an amount added', () => {
  const word = fc.stringMatching(/^[a-z]{1,9}$/);
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 60 }), fc.nat(), (words, at) => {
      expect(sameCluster(words.join(' '), `${words.join(',  ').toUpperCase()}!`)).toBe(true);
      expect(sameCluster(words.join(' '), words.toSpliced(at % words.length, 0, '731').join(' '))).toBe(false);
    }),
    { seed: 1 },
  );
});

test('any string has a signature, unless it is blank', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => (signatureOf([text]) === undefined) === (text.trim() === '')),
    { seed: 1, numRuns: 500 },
  );
});
