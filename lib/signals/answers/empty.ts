import { isObject } from '../../domain/json.ts';
import type { Message } from '../../domain/trace.ts';
import { splitReasoning } from '../../formats/answers/reasoning.ts';
import { type Answer, endsTurn, type Run, type Sighting } from '../run.ts';

const NOTHING = /^[\s.…\u200b]*$|^\s*(?:null|undefined|""|```\w{0,12}\s{0,9}```|\[\])\s*$/;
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

/** An empty completion leaves no message. Its step shows that the model was asked. */
function wentUnanswered({ trace: { messages, steps, error } }: Run): boolean {
  const role = messages.at(-1)?.role;
  const last = steps?.at(-1);
  return (role === 'user' || role === 'tool') && !error && isObject(last) && last.kind === 'model' && !last.output;
}

export function emptyAnswer(run: Run): Sighting[] {
  const found = run.answers
    .filter((answer, index) => isEmpty(run, answer) && endsTurn(run, answer) && !followsAnswer(run, index))
    .map(({ message }) => ({ message, isPlain: true }));
  // The result of a hosted tool may stand after the answer that used it.
  const isPlain =
    run.answers.at(-1)?.turn !== run.requests.length && run.calls.every(({ message }) => !run.texts[message]);
  return wentUnanswered(run) ? [...found, { message: run.texts.length - 1, isPlain }] : found;
}
