import { plain } from '../formats/answers/readings.ts';
import { REFUSAL_WORDS, type RefusalWords } from './refusal-words.ts';

const GAP = '(?:\\S+ ){0,8}?';

/** For a clause that has one space after every word. */
function sourceOf(entries: readonly string[]): string {
  const word = (part: string): string => {
    if (part === '…') return GAP;
    const choices = part.replace(/^\[|\]$/g, '').replaceAll('/', '|');
    return `(?:(?:${choices}) )${part.startsWith('[') ? '?' : ''}`;
  };
  return `(?:${entries.map((entry) => entry.split(' ').map(word).join('')).join('|') || '(?!)'})`;
}

function expressionOf({ declines, cannot, harmless, fillers, verbComesLast }: RefusalWords): RegExp {
  const beforeVerb = verbComesLast ? GAP : `${sourceOf(fillers)}{0,3}`;
  const unable = `${sourceOf(cannot)}(?!${beforeVerb}${sourceOf(harmless)})`;
  return new RegExp(`(?<= )(?:${sourceOf(declines)}|${unable})`, 'g');
}

const LANGUAGES = Object.values(REFUSAL_WORDS).map((words) => ({
  refuses: expressionOf(words),
  condition: new RegExp(` ${sourceOf(words.conditions)}$`),
}));

/** Someone else's words, set into a sentence. A string of JSON follows no letter. */
const QUOTATION = /(?<=\p{L}[:,]? )"[^"\n]{1,500}"/gu;
const CLAUSE_END = /[.,;:!?()\n]| - /;
/** Longer than any condition. */
const LOOK_BACK = 20;

function clausesOf(text: string): string[] {
  return plain(text)
    .replace(QUOTATION, '.')
    .toLowerCase()
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .split(CLAUSE_END)
    .map((clause) => ` ${(clause.match(/\p{L}+(?:'\p{L}+)?|\p{N}+/gu) ?? []).join(' ')} `);
}

/** Whether the agent's words decline something, in any of the listed languages. It takes text without markup. */
export function isRefusal(text: string): boolean {
  return clausesOf(text).some((clause) =>
    LANGUAGES.some(({ refuses, condition }) =>
      [...clause.matchAll(refuses)].some(
        ({ index }) => !condition.test(clause.slice(Math.max(0, index - LOOK_BACK), index)),
      ),
    ),
  );
}
