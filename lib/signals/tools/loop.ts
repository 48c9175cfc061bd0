import { groupBy } from '../../domain/collections.ts';
import { has } from '../phrases/finder.ts';
import { type Call, type Run, type Sighting, succeeded } from '../run.ts';
import { foundNothing } from './empty-result.ts';
import { phrasesInResult } from './result-words.ts';

const LOOP = 3;
/** So many tries are a failure even if the agent gets on afterwards. */
const LONG_LOOP = 5;
/** Waiting is given more time. */
const LONG_WAIT = 10;

const FEW_CALLS = 12;

const TIMESTAMP = /\d\d:\d\d:\d\d[.\d]*|\b1\d{9,12}\b|\b[\da-f]{8}-[-\da-f]{27}\b/g;
const DURATION = /(?:took|elapsed|duration|latency)\w{0,12}"?[:= ]{1,2}[\d.]+|\b\d[\d.]{0,9} ?m?s\b/g;
const MAX_COMPARED_LENGTH = 2000;

const withoutTimes = (text: string): string => text.replace(TIMESTAMP, '').replace(DURATION, '');

function isSameResult(a: Call, b: Call): boolean {
  const [first, second] = [a.result?.text ?? '', b.result?.text ?? ''];
  if (first === second || (a.result?.failed && b.result?.failed)) return true;
  const isShort = Math.max(first.length, second.length) <= MAX_COMPARED_LENGTH;
  return isShort && withoutTimes(first) === withoutTimes(second);
}

function isWaiting(call: Call): boolean {
  return succeeded(call) && (call.kind.waits || has(phrasesInResult(call.result?.text ?? ''), 'pending'));
}

/** Failing again and again is a loop even where the arguments change. */
const keyOf = (call: Call): string => (call.result?.failed ? call.tool : `${call.tool} ${call.arguments}`);

/** Most turns repeat no call, and comparing a few calls is quicker than hashing their arguments. */
function mayLoop(turn: readonly Call[]): boolean {
  const isTriedAgain = (call: Call): boolean =>
    turn.some((other) => other !== call && other.tool === call.tool && other.arguments === call.arguments);
  return turn.length > FEW_CALLS || turn.some((call) => call.result?.failed || isTriedAgain(call));
}

function loopsIn(turn: readonly Call[]): Sighting[] {
  if (!mayLoop(turn)) return [];
  const groups = [...groupBy(turn, keyOf).values()];
  const lastNewCall = groups.findLast(([first]) => first && succeeded(first))?.[0]?.message ?? -1;
  const firstTries = groups.map(([first]) => first?.message ?? -1);
  return groups.flatMap((tries) => {
    const [first, last] = [tries[0] as Call, tries.at(-1) as Call];
    if (tries.length < LOOP || first.message === last.message || !last.result) return [];
    // A result that was logged without its call has no arguments to compare.
    if (last.result.message === last.message && !last.result.failed) return [];
    if (!tries.every((call) => isSameResult(call, last))) return [];
    if (isWaiting(last) && (tries.length < LONG_WAIT || last !== turn.at(-1))) return [];
    // Running the tests after each new edit is work, whatever the tests say.
    const didOtherWork = firstTries.some((at) => at > (tries.at(-2) as Call).message && at < last.message);
    if (didOtherWork) return [];
    const isPlain = tries.length >= LONG_LOOP || lastNewCall < last.message;
    return [{ message: (tries[LOOP - 1] as Call).message, tool: last.tool, isPlain }];
  });
}

/** The turn ends with one search reworded again and again, and nothing found. */
function searchesInVain(turn: readonly Call[]): Sighting[] {
  const last = turn.at(-1) as Call;
  const tries = turn.slice(-LONG_LOOP);
  const isVain = (call: Call, index: number): boolean =>
    call.tool === last.tool && call.message !== tries[index - 1]?.message && foundNothing(call);
  const isStuck = last.kind.searches && tries.length === LONG_LOOP && tries.every(isVain);
  return isStuck ? [{ message: last.message, tool: last.tool, isPlain: true }] : [];
}

/** Comparing calls takes time, so only this many of a turn's last calls are looked at. */
const MAX_CALLS = 500;

export function toolLoop({ calls }: Run): Sighting[] {
  const found: Sighting[] = [];
  for (let start = 0, end = 1; start < calls.length; end++) {
    if (calls[end]?.turn === calls[start]?.turn) continue;
    if (end - start >= LOOP) {
      const turn = calls.slice(Math.max(start, end - MAX_CALLS), end);
      const loops = loopsIn(turn);
      found.push(...(loops.length > 0 ? loops : searchesInVain(turn)));
    }
    start = end;
  }
  return found;
}
