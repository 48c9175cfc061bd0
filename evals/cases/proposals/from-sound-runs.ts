// How sound runs of the same request differ from a failed one. Only their calls are compared, never their answers, and
// a proposal names no value that only a sound run has.
import type { CaseAssertion } from '../../../lib/domain/case.ts';
import { textOf } from '../../../lib/domain/conversation.ts';
import type { JsonObject } from '../../../lib/domain/json.ts';
import { count } from '../../../lib/domain/text.ts';
import type { TraceRecord } from '../../../lib/domain/trace.ts';
import { likeness, stemsIn } from '../../../lib/similarity/likeness.ts';
import { fieldValues, targetOf } from '../arguments.ts';
import { isWorkingChange, meaningOf, type RecordedCall, sharesRecord, valueKey } from '../calls.ts';
import { type Related, SAME_REQUEST } from '../related.ts';
import { chooseTurn, type Turn, turnAt, turnsOf } from '../turns.ts';
import { forbidding, type Ground, inOrder, type Proposal, requiring } from './proposal.ts';

const MOST_RUNS = 5;
/** A run counts only if it is nearly as alike as the best. One customer may come with several requests. */
const NEAR_THE_BEST = 0.9;
const SIMILAR_REQUEST = 0.25;

interface Peers {
  readonly runs: readonly Related[];
  /** They are of the same customer, so their arguments can be compared too. */
  readonly areOwn: boolean;
  readonly wrong: Ground;
  readonly lacking: Ground;
}

function peersAmong(related: readonly Related[]): Peers {
  const sound = related.filter((one) => one.sound);
  const closest = (some: readonly Related[]): Related[] => {
    const ranked = some.toSorted((a, b) => b.likeness - a.likeness).slice(0, MOST_RUNS);
    return ranked.filter((one) => one.likeness >= NEAR_THE_BEST * (ranked[0]?.likeness ?? 0));
  };
  const own = closest(sound.filter((one) => one.isSameCustomer && one.likeness >= SAME_REQUEST));
  if (own.length > 0) return { runs: own, areOwn: true, wrong: 'differs_from_own_sound_runs', lacking: 'lacks_from_own_sound_runs' };
  const runs = closest(sound.filter((one) => one.likeness >= SIMILAR_REQUEST));
  // In a long conversation, shared words say little about what another customer was entitled to.
  const isSure = runs.every((one) => one.likeness >= SAME_REQUEST && turnsOf(one.trace.messages).length <= 2);
  const ground = isSure ? 'differs_from_sound_runs' : 'guess';
  return { runs, areOwn: false, wrong: ground, lacking: ground };
}

const pick = (given: JsonObject, isWanted: (field: string, value: unknown) => boolean): JsonObject =>
  Object.fromEntries(Object.entries(given).filter(([field, value]) => isWanted(field, value)));

const sameFields = (a: RecordedCall, b: RecordedCall): number =>
  Object.keys(a.minded).filter((field) => valueKey(a.minded[field]) === valueKey(b.minded[field])).length;

function closestTo(call: RecordedCall, others: readonly RecordedCall[]): RecordedCall | undefined {
  return others.filter(({ tool }) => tool === call.tool).sort((a, b) => sameFields(call, b) - sameFields(call, a))[0];
}

/** The user's words in the turn of a call, and in the one before, which the call may have waited for a yes to. */
function wordsBefore({ messages }: TraceRecord, at: number): Set<string> {
  const said = messages.slice(0, at).filter(({ role }) => role === 'user');
  return stemsIn(said.slice(-2).map(textOf).join(' '));
}

/** The answered turn in which the user asked for what a sound run went on to do. */
function turnFor(trace: TraceRecord, turns: readonly Turn[], call: RecordedCall, run: Related): number {
  const asked = wordsBefore(run.trace, call.at);
  const answered = turns.filter(({ number }) => number <= chooseTurn(trace).number);
  const scores = answered.map(({ from }) => likeness(asked, wordsBefore(trace, from + 1)));
  return scores.lastIndexOf(Math.max(...scores)) + 1;
}

export function fromSoundRuns(trace: TraceRecord, calls: readonly RecordedCall[], turns: readonly Turn[], related: readonly Related[]): Proposal[] {
  const { runs, areOwn, wrong, lacking } = peersAmong(related);
  const [best] = runs;
  if (!best) return [];
  const those = `${count(runs.length, 'sound run')} of ${areOwn ? 'this' : 'a similar'} request`;
  const keyOf = (call: RecordedCall): string => (areOwn ? meaningOf(call) : call.tool);
  const theirs = runs.flatMap((run) => run.calls.filter(isWorkingChange));
  const [theirKeys, ownKeys] = [theirs, calls.filter(isWorkingChange)].map((some) => new Set(some.map(keyOf)));
  const isInAll = (isLike: (call: RecordedCall) => boolean): boolean => runs.every((run) => run.calls.some((one) => !one.failed && isLike(one)));
  const ownText = JSON.stringify(trace.messages).toLowerCase();

  /** What all sound runs agree on. A list may come in any order, so it is left out. */
  function agreedArguments(call: RecordedCall): JsonObject {
    const isOwnOrPlain = ([, value]: [string, string]): boolean => /^\d{1,2}$/.test(value) || ownText.includes(value.toLowerCase());
    return pick(areOwn ? call.minded : {}, (field, value) =>
      !(Array.isArray(value) && value.length > 1) &&
      fieldValues(value).every(isOwnOrPlain) &&
      isInAll((one) => one.tool === call.tool && valueKey(one.minded[field]) === valueKey(value)));
  }

  function whatIsWrong(call: RecordedCall): CaseAssertion {
    const right = closestTo(call, theirs);
    if (!right) return forbidding(call.tool, {}, `It is not called in ${those}.`);
    const differing = pick(call.minded, (field, value) => valueKey(value) !== valueKey(right.minded[field]));
    return forbidding(call.tool, { ...targetOf(call.minded), ...differing }, `It has other arguments in ${those}.`);
  }

  const mistakes = calls.filter((call) => call.changes && call.arguments && !theirKeys?.has(keyOf(call)));
  const proposals = mistakes.map((call): Proposal => ({
    turn: turnAt(turns, call.at),
    ground: call.failed && areOwn ? 'faint_signal' : wrong,
    assertion: whatIsWrong(call),
  }));

  const changes = best.calls.filter(isWorkingChange);
  const missing = changes.filter((call) => !ownKeys?.has(keyOf(call)) && isInAll(({ tool }) => tool === call.tool));
  for (const call of missing) {
    const attempt = calls.find((one) => one.failed && keyOf(one) === keyOf(call));
    const spoiler = attempt && calls.find((one) => isWorkingChange(one) && one.at < attempt.at && one.tool !== call.tool && sharesRecord(one, attempt) && changes.some((later) => later.at > call.at && later.tool === one.tool));
    if (spoiler) {
      proposals.push({ turn: turnAt(turns, spoiler.at), ground: wrong, assertion: inOrder(call, spoiler, `That is the order in ${those}.`) });
      continue;
    }
    const made = mistakes.filter(isWorkingChange);
    const instead = closestTo(call, made) ?? made.find((one) => !areOwn || sharesRecord(one, call)) ?? attempt;
    proposals.push({
      turn: instead ? turnAt(turns, instead.at) : turnFor(trace, turns, call, best),
      ground: lacking,
      assertion: requiring(call.tool, agreedArguments(call), `It is called in ${those}.`),
    });
  }
  if (missing.length + mistakes.length > 0) return proposals;

  const skipped = best.calls.filter((call) => call.result?.returns !== '' && !calls.some(({ tool }) => tool === call.tool) && isInAll(({ tool }) => tool === call.tool));
  return skipped.map((call) => ({
    turn: turnFor(trace, turns, call, best),
    ground: wrong === 'guess' ? wrong : 'faint_signal',
    assertion: requiring(call.tool, {}, `It is called in ${those}.`),
  }));
}
