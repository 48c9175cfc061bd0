import type { Message } from '../../domain/trace.ts';
import { splitReasoning } from '../../formats/answers/reasoning.ts';
import { type Answer, endsTurn, type Run, type Sighting } from '../run.ts';

const NOTHING = /^[\s.…\u200b]*$|^\s*(?:null|undefined|""|\[\])\s*$/;
const MAY_BE_REASONING = /^\s*[<[◁]/;

function isEmpty({ trace }: Run, { text, message }: Answer): boolean {
  if (MAY_BE_REASONING.test(text) && splitReasoning(text).isOnlyReasoning) return true;
  if (!NOTHING.test(text)) return false;
  const { content, audio, refusal } = trace.messages[message] as Message;
  const hasAttachment = Array.isArray(content) && content.some(({ type }) => type !== 'text');
  return !hasAttachment && !audio && !refusal;
}

/** A stream can end with an empty message, after the one that holds the answer. */
function followsAnswer({ answers }: Run, index: number): boolean {
  const [before, answer] = [answers[index - 1], answers[index]];
  return !!before && before.message + 1 === answer?.message && before.text !== '';
}

export function emptyAnswer(run: Run): Sighting[] {
  return run.answers
    .filter((answer, index) => isEmpty(run, answer) && endsTurn(run, answer) && !followsAnswer(run, index))
    .map(({ message }) => ({ message, isPlain: true }));
}
