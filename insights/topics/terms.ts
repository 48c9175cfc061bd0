// The words of a request, in any script.
import { withoutGreetings } from '../../lib/similarity/boilerplate.ts';
import { DECISIVE, LIGHT, STOCK } from '../../lib/similarity/vocabulary.ts';
import { wordsOf } from '../../lib/similarity/words.ts';

const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:['’]\p{L}+)?/gu;
const HAS_NO_SPACES = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const LONGEST_WORD = 40;

const segmenter = new Intl.Segmenter('en', { granularity: 'word' });

/** In lower case and in order. */
export function termsOf(text: string): string[] {
  const runs: string[] = text.normalize('NFKC').toLowerCase().match(WORD) ?? [];
  return runs
    .flatMap((run) => (HAS_NO_SPACES.test(run) ? Array.from(segmenter.segment(run), ({ segment }) => segment) : run))
    .filter((term) => term.length <= LONGEST_WORD);
}

/** Most English ones are in lib/similarity/vocabulary.ts. In other languages, being common to all topics rules a word out. */
const FUNCTION_WORDS = new Set(
  `either through pm what when where which who how why after before over there's here's ever even only been while
  because since until off each every other such own same both having trying getting showing few most couple stuff
  ich du er sie wir ihr mich mir mein meine meinen meinem meiner der die das den dem ein eine einen einem ist sind bin
  habe hat haben wird wurde kann können kannst möchte muss und oder zu von mit für auf im ist wie wo wann warum noch
  yo mi mis tu su el la los las un una unos es está estoy ha he que qué de del en con para por se lo al y cómo dónde
  puedo puede quiero quisiera necesito je j'ai tu il vous nous mon ma mes le les une des du est suis et ou où à au pour
  avec sur dans ce cette comment peux pouvez veux voudrais io mio mia gli uno è sono ho di da per che come dove posso
  vorrei voglio ik je mijn het een ben heb kan wil van voor met op hoe waar eu meu minha os um uma não em na com onde
  quero gostaria preciso я мы вы мой моя мою моё мои мне меня в на с по для и что как где это у хочу можно могу
  في من على إلى هل أن ما كيف أريد मैं मुझे मेरा मेरी मेरे का की के को है हैं में से क्या कैसे
  我 我的 我想 我要 你 您 的 了 吗 呢 是 在 有 想 要 请 怎么 如何 什么 可以 一下 私`.split(/\s+/),
);

const IS_NO_WORD = /^(?:\p{sc=Hiragana}{1,3}|\p{sc=Latin}|\d+)$/u;

const weightOf = (term: string): number => Math.max(0, ...withoutGreetings(wordsOf(term)).map((word) => word.weight));

/** True of a greeting, a number, and a word such as "the" or "my". */
export function isGlue(term: string): boolean {
  return FUNCTION_WORDS.has(term) || IS_NO_WORD.test(term) || weightOf(term) <= LIGHT;
}

/** How well a word can name a subject: 1 for most, less for a stock word or a quantity, and 0 for glue. */
export function namingValue(term: string): number {
  if (isGlue(term)) return 0;
  const weight = weightOf(term);
  return weight === STOCK || weight >= DECISIVE ? 0.4 : 1;
}
