import type { ParaphraseModel } from '../../evals/contamination.ts';
import { findLeaks } from '../../evals/contamination.ts';
import { caseSchema } from '../../lib/domain/case.ts';
import { corpusOf, unescaped } from '../../lib/similarity/corpus.ts';
import { readRows, readTexts } from '../support/data.ts';

const OVERLAP_WORDS = 13;

/** Gives the indices of the cases that it finds in the corpus. */
export type Checker = (cases: readonly string[], corpus: readonly string[]) => Promise<Set<number>>;

export function goldpanChecker(model: ParaphraseModel): Checker {
  return async (texts, passages) => {
    const cases = texts.map((content, at) =>
      caseSchema.parse({ id: String(at), input: { messages: [{ role: 'user', content }] } }),
    );
    const corpus = corpusOf([{ name: 'corpus.txt', text: unescaped(passages.join('\n\n')) }]);
    return new Set((await findLeaks(cases, corpus, model)).map((leak) => Number(leak.case_id)));
  };
}

function runsOf(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.slice(OVERLAP_WORDS - 1).map((_, at) => words.slice(at, at + OVERLAP_WORDS).join(' '));
}

export const wordOverlap: Checker = async (cases, corpus) => {
  const known = new Set(corpus.flatMap(runsOf));
  return new Set(cases.flatMap((text, at) => (runsOf(text).some((run) => known.has(run)) ? at : [])));
};

export interface LeakScore {
  readonly planted: number;
  readonly verbatim: number;
  readonly reworded: number;
  /** Cases that were not planted and were reported, beside the verbatim plants and beside the reworded ones. */
  readonly falseAlarms: readonly [number, number];
}

/** Of every four rows, the first two were for choosing thresholds, the third is planted and the fourth is not. */
export async function scoreLeaks(source: string, check: Checker): Promise<LeakScore> {
  const rows = readRows<{ original: string; rephrased: string }>(`similarity/${source}`).filter((_, at) => at % 4 >= 2);
  const planted = rows.filter((_, at) => at % 2 === 0);
  const background = readTexts('gsm8k-background');
  const spacing = Math.floor(background.length / planted.length);

  async function run(form: 'original' | 'rephrased'): Promise<[number, number]> {
    const corpus = background.flatMap((text, at) => [text, planted[at / spacing]?.[form] ?? []].flat());
    const found = [
      ...(await check(
        rows.map((row) => row.original),
        corpus,
      )),
    ];
    const right = found.filter((at) => at % 2 === 0).length;
    return [right / planted.length, (found.length - right) / (rows.length - planted.length)];
  }

  const [verbatim, besideVerbatim] = await run('original');
  const [reworded, besideReworded] = await run('rephrased');
  return { planted: planted.length, verbatim, reworded, falseAlarms: [besideVerbatim, besideReworded] };
}
