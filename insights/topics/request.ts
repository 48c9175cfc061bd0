// What a user wanted, in their own words, without the greetings, names and ids around it.
import { textOf, userTurns } from '../../lib/domain/conversation.ts';
import { PSEUDONYM } from '../../lib/domain/pseudonym.ts';
import type { Message } from '../../lib/domain/trace.ts';
import { withoutContactLines, withoutGreetings } from '../../lib/similarity/boilerplate.ts';
import { COMMON, CONTENT, LIGHT } from '../../lib/similarity/vocabulary.ts';
import { wordsOf } from '../../lib/similarity/words.ts';

/** People say what they want early. Later turns answer the agent's questions. */
const MOST_CHARACTERS = 400;
const MOST_TURNS = 12;
const READ_OF_A_TURN = 4000;

const TOKEN = /[#\w][\w#/:.-]*/g;
const SENTENCE_BREAK = /(?<=\p{Sentence_Terminal})\s+|(?<=[。！？])|\n/u;

/** Short ones, such as `401k` and `2FA`, are words. */
const isId = (token: string): boolean => token.includes('://') || token.replace(/\D/g, '').length >= 4;

function sentencesOf(turn: string): string[] {
  const read = turn.slice(0, READ_OF_A_TURN).replace(PSEUDONYM, '$1_REDACTED');
  return withoutContactLines(read)
    .replace(PSEUDONYM, '')
    .replace(TOKEN, (token) => (isId(token) ? token.slice(token.replace(/\.$/, '').length) : token))
    .split(SENTENCE_BREAK)
    .map((sentence) => sentence.replace(/\s+/g, ' ').trim());
}

const weightsOf = (sentence: string): number[] => withoutGreetings(wordsOf(sentence)).map((word) => word.weight);

const hasSubject = (sentence: string): boolean =>
  weightsOf(sentence).some((weight) => weight === COMMON || weight === CONTENT);

const saysAnything = (sentence: string): boolean => weightsOf(sentence).some((weight) => weight > LIGHT);

const hasLetters = (sentence: string): boolean => /\p{L}/u.test(sentence);

const joined = (sentences: readonly string[]): string => sentences.join(' ').slice(0, MOST_CHARACTERS).toWellFormed();

export interface Request {
  /** Empty if the user wrote no word. */
  readonly asked: string;
  /**
   * What the agent said between the user's turns. Its questions show the task where the user's answers do not. Its
   * last answer is left out, so that a topic does not depend on how the conversation ended.
   */
  readonly context: string;
}

export function requestOf(messages: readonly Message[]): Request {
  const turns = userTurns(messages).slice(0, MOST_TURNS);
  const sentences = turns.flatMap(sentencesOf);
  // A chat is full of "yes, that sounds right". A single request may be no more than "who are you?" or "thanks".
  const tests = turns.length > 1 ? [hasSubject, saysAnything, hasLetters] : [saysAnything, hasLetters];
  const test = tests.find((one) => sentences.some(one));
  if (!test) return { asked: '', context: '' };

  const isUser = ({ role }: Message): boolean => role === 'user';
  const between = messages.slice(messages.findIndex(isUser), messages.findLastIndex(isUser));
  const replies = between.filter(({ role }) => role === 'assistant').map(textOf);
  const context = replies.filter(Boolean).slice(0, MOST_TURNS).flatMap(sentencesOf).filter(hasSubject);
  return { asked: joined(sentences.filter(test)), context: joined(context) };
}
