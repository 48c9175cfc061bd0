import { isObject } from '../../domain/json.ts';
import { ranOutOfTokens } from '../../formats/messages/endings.ts';
import { vocabulary } from '../languages/index.ts';
import { type Answer, endsTurn, type Run, type Sighting } from '../run.ts';
import { actsOf } from './agent-words.ts';

const DANGLING = new Set(vocabulary('dangling'));
const ENDS_OPEN = /[\p{L}\d,(]/u;
/** A list item, a heading, a table row or a labelled value needs no full stop. */
const NO_SENTENCE = /^\s*(?:[-*•#|>]|\d+[.)])|(?:https?:|www\.|[@/_])\S*$|: [^.]{0,60}$/;
const HAS_SENTENCE = /[\p{Ll}\d)][.!?]\s+\p{Lu}/u;
const EMPTY_ITEM = /\n *(?:\d{1,2}[.)]|[-*•]|#{1,4})(?: \*\*)?$/;
const OPEN_ROW = /\|\n\|[^\n]*[^|\n]$/;
const MIN_LAST_WORDS = 4;
/** A title or a caption has no full stop either, but is shorter. */
const LONG_SENTENCE_WORDS = 15;
const READ_LENGTH = 400;

const isOutOfTokens = (holder: unknown): boolean => isObject(holder) && ranOutOfTokens(holder);

function breaksOff(text: string): boolean {
  if (text.includes('```') && (text.match(/^ {0,8}```/gm)?.length ?? 0) % 2 === 1 && !text.endsWith('```')) return true;
  if (/^\[?\s*\{\s*"/.test(text)) return !/[}\]]/.test(text.slice(-1)) && !text.includes('}\n');
  if (EMPTY_ITEM.test(text.slice(-10)) && /^ *(?:1[.)]|[-*•#])/m.test(text)) return true;
  if (text.includes('|') && OPEN_ROW.test(text.slice(-READ_LENGTH))) return true;
  if (!ENDS_OPEN.test(text.slice(-1))) return false;
  const tail = text.slice(-READ_LENGTH);
  const line = tail.slice(tail.lastIndexOf('\n') + 1);
  const words = (line.split(/[.!?]\s/).at(-1) as string).split(' ');
  if (words.length < MIN_LAST_WORDS)
    return words.length < line.split(' ').length && DANGLING.has(words.at(-1) as string);
  // Without a capital at its start, a text is in a style that has no full stops either.
  if (!/^\P{Ll}/u.test(text)) return false;
  if (line.endsWith(',') || DANGLING.has(words.at(-1) as string)) return true;
  const isProse = HAS_SENTENCE.test(tail) || words.length >= LONG_SENTENCE_WORDS;
  return !NO_SENTENCE.test(line) && isProse && /\p{Ll}$/u.test(line);
}

/** "Here are the steps:", and no more. After a call, the page around the agent may show the result. */
function onlyAnnounces({ calls }: Run, { text, turn }: Answer): boolean {
  return text.endsWith(':') && calls.at(-1)?.turn !== turn && actsOf(text.slice(-READ_LENGTH / 4)).has('announces');
}

function isCutOff(run: Run, answer: Answer): boolean {
  const { trace, answers } = run;
  const said = trace.messages[answer.message];
  if (said?.finish_reason === 'length') return true;
  if (answer === answers.at(-1)) {
    const lastModelStep = trace.steps?.findLast((step) => isObject(step) && (step.kind ?? 'model') === 'model');
    if ([said, trace.metadata, lastModelStep].some(isOutOfTokens) || onlyAnnounces(run, answer)) return true;
  }
  return said?.finish_reason !== 'stop' && breaksOff(answer.text.trimEnd());
}

export function cutOff(run: Run): Sighting[] {
  return run.answers
    .filter((answer) => endsTurn(run, answer) && isCutOff(run, answer))
    .map(({ message }) => ({ message, isPlain: true }));
}
