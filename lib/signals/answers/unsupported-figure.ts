import { groupBy, sumOf } from '../../domain/collections.ts';
import { LANGUAGES } from '../languages/index.ts';
import { toWord } from '../phrases/words.ts';
import { type Answer, firstAfter, type Run, type Sighting, succeeded } from '../run.ts';
import { type Figure, figuresIn, isDerived, listsIn, numbersIn } from './figures.ts';

/** Among many numbers, some pair gives nearly any figure, so nothing can be said of longer sources. */
const MAX_RESULTS_LENGTH = 2000;
const MAX_DOCUMENTS_LENGTH = 20_000;
const MAX_NUMBERS = 60;
const READ_LENGTH = 1000;

const NUMBER_WORDS = new Map(
  LANGUAGES.flatMap(({ vocabulary }) => vocabulary.numbers.split('/').map((word, value) => [toWord(word), value])),
);
const CURRENCY_BEFORE = /(?:[$€£¥]|USD|EUR|GBP) ?$/;
const UNIT_AFTER = /^ ?(?:[%€$£°]|percent|euros?|dollars?|reais|USD|EUR|mg|ml|kg|km|[MG]B)(?![a-z])/i;
/** Part of a name, a date, a time, a range or a telephone number. */
const JOINED_BEFORE = /[\w#:/+–-]$/;
const JOINED_AFTER = /^(?:[:/–-]\d|[)_]|st|nd|rd|th)/;
const HOLDS_DOCUMENTS =
  /<(?:context|documents?|sources?)\b|^\W{0,4}(?:context[eo]?|kontext|documents?|sources?)\b.{0,20}:/im;

/** An amount, a measure, a large count, or a count of something that the sources count too. */
function isClaim({ written, index, values: [value = 0] }: Figure, text: string, sources: string): boolean {
  const before = text.slice(Math.max(0, index - 4), index);
  const after = text.slice(index + written.length, index + written.length + 20);
  if (value === 0 || JOINED_AFTER.test(after)) return false;
  if (CURRENCY_BEFORE.test(before)) return true;
  if (JOINED_BEFORE.test(before)) return false;
  if (UNIT_AFTER.test(after)) return written !== '100';
  const noun = /^[ -](\p{L}{4,})/u.exec(after)?.[1];
  const isYear = /^(?:19|20)\d\d$/.test(written);
  return (
    !!noun &&
    !isYear &&
    (value >= 1000 || new RegExp(`\\d[ -]${noun.slice(0, 4)}|${noun}\\w{0,30}": ?\\d`).test(sources))
  );
}

/** The total, the mean and the count of each list, and of each field's values. */
function totalsIn(sources: string): number[] {
  const fields = groupBy(sources.matchAll(/(\w{1,40})["']?: ?["']?(-?\d+(?:\.\d+)?)/g), ([, name]) => name);
  const columns = [...fields.values()].map((column) => column.map(([, , value]) => Number(value)));
  return [...columns, ...listsIn(sources)].flatMap((column) => {
    const total = sumOf(column, (value) => value);
    return [total, total / column.length, column.length];
  });
}

/** The last answer that rests on tools or documents, and their text. */
function groundedAnswer({ trace, texts, calls, answers }: Run): { answer: Answer; sources: string } | undefined {
  if (sumOf(calls, ({ result }) => result?.text.length ?? 0) > MAX_RESULTS_LENGTH) return undefined;
  const results = calls.filter(succeeded).map(({ result }) => result?.text ?? '');
  const documents = trace.retrievals?.flatMap((retrieval) => retrieval.documents) ?? [];
  if (documents.some(({ text }) => text === undefined)) return undefined;
  const answer = calls.length > 0 ? answers[firstAfter(answers, calls.at(-1)?.message ?? 0)] : answers.at(-1);
  if (!answer || !/\d/.test(answer.text.slice(0, READ_LENGTH))) return undefined;
  const given = [...results, ...documents.map(({ text }) => text ?? '')];
  const sources = given.length > 0 ? given : texts.slice(0, 2).filter((text) => HOLDS_DOCUMENTS.test(text));
  const length = sumOf(sources, (text) => text.length);
  return length > 0 && length <= MAX_DOCUMENTS_LENGTH ? { answer, sources: sources.join('\n') } : undefined;
}

export function unsupportedFigure(run: Run): Sighting[] {
  const { answer, sources = '' } = groundedAnswer(run) ?? {};
  if (!answer) return [];
  const earlier = run.texts.slice(0, answer.message);
  const ownTexts = earlier.filter((_, index) => run.trace.messages[index]?.role !== 'tool');
  if (sumOf(ownTexts, ({ length }) => length) > MAX_DOCUMENTS_LENGTH) return [];
  const text = answer.text.slice(0, READ_LENGTH);
  const figures = figuresIn(text);
  const isQuoted = ({ written }: Figure): boolean =>
    written.length > 2 && (sources.includes(written) || earlier.some((said) => said.includes(written)));
  const doubtful = figures.filter((figure) => isClaim(figure, text, sources) && !isQuoted(figure));
  if (doubtful.length === 0) return [];

  const request = run.requests[answer.turn - 1];
  const spoken = request?.words.flatMap((word) => NUMBER_WORDS.get(word) ?? []) ?? [];
  const stated = new Set([...numbersIn(sources), ...numbersIn(ownTexts.join('\n'))]);
  if (stated.size > MAX_NUMBERS) return [];
  const known = [...stated, ...spoken];
  const totals = [...totalsIn(sources), sumOf(figuresIn(sources), ({ values: [value = 0] }) => value)];
  // An answer may work its way to a figure in steps.
  for (const figure of figures.slice(0, MAX_NUMBERS)) {
    if (doubtful.includes(figure) && !isDerived(figure, known, totals))
      return [{ message: answer.message, isPlain: true }];
    const [value = 0] = figure.values;
    if (!known.includes(value)) known.push(value);
  }
  return [];
}
