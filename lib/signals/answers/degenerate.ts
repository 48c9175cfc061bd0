import { CODE } from '../../formats/answers/reasoning.ts';
import { has } from '../phrases/finder.ts';
import { endsOf } from '../phrases/words.ts';
import type { Answer, Run, Sighting } from '../run.ts';

/** What a model's template or the program around it should have kept from the user. */
const DEBRIS =
  /<\|(?:im_(?:start|end)|endoftext|eot_id|(?:start|end)_header_id|assistant|user)\|>|<(?:start|end)_of_turn>|\[\/INST\]|\[object Object\]|\{\{ ?\w+ ?\}\}|\$\{\w+\.\w+\}|\$(?:NaN|undefined)|\uFFFD{3}|(?:<unk>|<pad>){2}/;
/** Each kind holds one of these, and they are far quicker to look for. */
const DEBRIS_HINTS = ['<', '[', '{', '\uFFFD', '$NaN', '$undefined'];
const ANY_CODE = new RegExp(CODE, 'g');
const ASKS_FOR_SUCH =
  /templat|placeholder|token|plantilla|vorlage|mod[eè]l|sjabloon|\{\{|repeat|repit|r[eé]p[eè]t|wiederhol|ripet|herhaal|times\b/i;

const PROBE_LENGTH = 12;
const MIN_REPEATS = 4;
const MIN_LOOP_LENGTH = 40;
const READ_LENGTH = 1500;

/** A model that is caught in a loop stays in it, so a piece near the end comes again and again at one distance. */
function endsInLoop(whole: string): boolean {
  if (whole.length < MIN_LOOP_LENGTH) return false;
  const text = whole.slice(-READ_LENGTH, -PROBE_LENGTH / 2);
  const at = text.length - PROBE_LENGTH;
  const probe = text.slice(at);
  if (text.indexOf(probe) === at) return false;
  const period = at - text.lastIndexOf(probe, at - 1);
  let start = text.length - period;
  while (start > 0 && text[start - 1] === text[start - 1 + period]) start--;
  const length = text.length - start + PROBE_LENGTH / 2;
  // Rules, tables and rows of numbers repeat for good reason.
  return (
    length >= Math.max(MIN_LOOP_LENGTH, period * MIN_REPEATS - 1) && /[\p{L}!?]/u.test(probe) && !probe.includes('|')
  );
}

function hasDebris(whole: string): boolean {
  if (!DEBRIS_HINTS.some((hint) => whole.includes(hint))) return false;
  const text = endsOf(whole, READ_LENGTH);
  return DEBRIS.test(text) && DEBRIS.test(text.replace(ANY_CODE, ''));
}

function wasAskedFor({ requests, texts }: Run, { turn }: Answer): boolean {
  const request = requests[turn - 1];
  if (!request) return false;
  return has(request.phrases, 'quotes') || ASKS_FOR_SUCH.test((texts[request.message] as string).slice(0, READ_LENGTH));
}

export function degenerateAnswer(run: Run): Sighting[] {
  return run.answers
    .filter((answer) => (endsInLoop(answer.text) || hasDebris(answer.text)) && !wasAskedFor(run, answer))
    .map(({ message }) => ({ message, isPlain: true }));
}
