// Which changes a system prompt wants the user to confirm.
import { createFinder, has } from '../phrases/finder.ts';
import { wordsOf } from '../phrases/words.ts';
import { type Change, changeNamedBy, spellingsOf } from './kinds.ts';

const findPhrases = createFinder((language) => language.prompt);

const HINT =
  /confirm|conferm|bestätig|bevestig|approv|aprova|aproba|consen|permission|asking|check with|clear yes|explicit|agreement|authori[sz]ation|ask (?:\w+ ){0,2}(?:before|first)|zustimm|freigabe|toestemming|akkoord|accord/gi;
const SENTENCE_REACH = 200;
const MAX_PROMPT_LENGTH = 50_000;
const EVERY_CHANGE: readonly Change[] = ['remove', 'pay', 'create', 'modify'];

function sentenceAround(text: string, at: number): string {
  const before = text.slice(Math.max(0, at - SENTENCE_REACH), at).split(/[.!?]\s|\n/);
  return `${before.at(-1)}${text.slice(at, at + SENTENCE_REACH).split(/[.!?]\s|\n/)[0]}`;
}

function changesIn(sentence: string): readonly Change[] {
  // A demand often spans a comma: "Before you cancel, ask the user to confirm."
  const phrases = findPhrases(wordsOf(sentence.replace(/[,()]/g, ' ')));
  if (!has(phrases, 'demandsConfirmation')) return [];
  const named = spellingsOf(sentence).flatMap((word) => changeNamedBy(word) ?? []);
  return named.length === 0 || has(phrases, 'anyChange') ? [...EVERY_CHANGE, ...named] : named;
}

/** By length: comparing two prompts is far quicker than hashing one. */
const remembered = new Map<number, { readonly prompt: string; readonly changes: ReadonlySet<Change> }>();
const MAX_REMEMBERED = 64;

export function changesToConfirm(whole: string): ReadonlySet<Change> {
  const known = remembered.get(whole.length);
  if (known?.prompt === whole) return known.changes;
  const prompt = whole.slice(0, MAX_PROMPT_LENGTH);
  const changes = new Set([...prompt.matchAll(HINT)].flatMap(({ index }) => changesIn(sentenceAround(prompt, index))));
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  if (whole.length <= MAX_PROMPT_LENGTH) remembered.set(whole.length, { prompt, changes });
  return changes;
}
