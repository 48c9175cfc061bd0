// How sound runs of the same request differ from a failed one. Only their calls are compared, never their answers, and
// a proposal names no value that only a sound run has.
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
const MOST_COMPARED = 50;
/** A run counts only if it is nearly as alike as the best. One customer may come with several requests. */
const NEAR_THE_BEST = 0.85;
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
  if (own.length > 0)
    return { runs: own, areOwn: true, wrong: 'differs_from_own_sound_runs', lacking: 'lacks_from_own_sound_runs' };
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

/** A failed run beside its peers. */
interface Comparison extends Peers {
  readonly trace: TraceRecord;
  readonly calls: readonly RecordedCall[];
  readonly turns: readonly Turn[];
  /** Names the peers in a description. */
  readonly those: string;
  /** Equal for two calls that count as the same. */
  keyOf(call: RecordedCall): string;
}

const isInAll = ({ runs }: Peers, isLike: (call: RecordedCall) => boolean): boolean =>
  runs.every((run) => run.calls.some((one) => !one.failed && isLike(one)));

/** What all sound runs agree on. A list may come in any order, so it is left out. */
function agreedArguments(comparison: Comparison, call: RecordedCall): JsonObject {
  const ownText = JSON.stringify(comparison.trace.messages).toLowerCase();
  const isOwnOrSmall = ([, value]: [string, string]): boolean =>
    /^\d{1,2}$/.test(value) || ownText.includes(value.toLowerCase());
  return pick(comparison.areOwn ? call.minded : {}, (field, value) => {
    const isAgreed = isInAll(
      comparison,
      (one) => one.tool === call.tool && valueKey(one.minded[field]) === valueKey(value),
    );
    return isAgreed && !(Array.isArray(value) && value.length > 1) && fieldValues(value).every(isOwnOrSmall);
  });
}

function againstMistake({ runs, areOwn, turns, those, wrong, lacking }: Comparison, call: RecordedCall): Proposal {
  const right = closestTo(
    call,
    runs.flatMap((run) => run.calls.filter(isWorkingChange)),
  );
  const differing = pick(call.minded, (field, value) => valueKey(value) !== valueKey(right?.minded[field]));
  const assertion = right
    ? forbidding(call.tool, { ...targetOf(call.minded), ...differing }, `It has other arguments in ${those}.`)
    : forbidding(call.tool, {}, `It is not called in ${those}.`);
  // A call that failed changed nothing, and a hand-over follows from a failure more often than it is one.
  const ground = call.failed && areOwn ? 'faint_signal' : call.handsOver ? lacking : wrong;
  return { turn: turnAt(turns, call.at), ground, assertion };
}

/** For a change that the best of the sound runs made, and the failed run did not. */
function forMissing(
  comparison: Comparison,
  best: Related,
  call: RecordedCall,
  mistakes: readonly RecordedCall[],
): Proposal {
  const { trace, calls, turns, those, keyOf, areOwn } = comparison;
  const attempt = calls.find((one) => one.failed && keyOf(one) === keyOf(call));
  const comesLater = ({ tool }: RecordedCall): boolean =>
    tool !== call.tool && best.calls.some((one) => one.at > call.at && one.tool === tool);
  const tooEarly =
    attempt &&
    calls.find((one) => isWorkingChange(one) && one.at < attempt.at && sharesRecord(one, attempt) && comesLater(one));
  if (tooEarly) {
    const assertion = inOrder(call, tooEarly, `That is the order in ${those}.`);
    return { turn: turnAt(turns, tooEarly.at), ground: comparison.wrong, assertion };
  }
  const made = mistakes.filter(isWorkingChange);
  const instead = made.find((one) => !areOwn || sharesRecord(one, call)) ?? closestTo(call, made) ?? attempt;
  const given = agreedArguments(comparison, call);
  // No agent can act on a record before the conversation has come to it.
  const [target = ''] = Object.values(targetOf(given));
  const known = turnAt(
    turns,
    trace.messages.findIndex((message) => textOf(message).includes(String(target))),
  );
  const turn = Math.max(known, instead ? turnAt(turns, instead.at) : turnFor(trace, turns, call, best));
  return { turn, ground: comparison.lacking, assertion: requiring(call.tool, given, `It is called in ${those}.`) };
}

function differences(comparison: Comparison): Proposal[] {
  const { trace, calls, turns, runs, those, keyOf, wrong } = comparison;
  const [best] = runs;
  if (!best) return [];
  const changesOf = (some: readonly RecordedCall[]): Set<string> => new Set(some.filter(isWorkingChange).map(keyOf));
  const [own, theirs] = [changesOf(calls), changesOf(runs.flatMap((run) => run.calls))];
  const usual = best.calls
    .filter((call) => isInAll(comparison, ({ tool }) => tool === call.tool))
    .slice(0, MOST_COMPARED);
  const mistakes = calls
    .filter((call) => call.changes && call.arguments && !theirs.has(keyOf(call)))
    .slice(0, MOST_COMPARED);
  const missing = usual.filter((call) => isWorkingChange(call) && !own.has(keyOf(call)));
  if (missing.length + mistakes.length > 0) {
    return [
      ...missing.map((call) => forMissing(comparison, best, call, mistakes)),
      ...mistakes.map((call) => againstMistake(comparison, call)),
    ];
  }
  const skipped = usual.filter((call) => call.result?.returns !== '' && !calls.some(({ tool }) => tool === call.tool));
  return skipped.map((call) => ({
    turn: turnFor(trace, turns, call, best),
    ground: wrong === 'guess' ? wrong : 'faint_signal',
    assertion: requiring(call.tool, {}, `It is called in ${those}.`),
  }));
}

export function fromSoundRuns(
  trace: TraceRecord,
  calls: readonly RecordedCall[],
  turns: readonly Turn[],
  related: readonly Related[],
): Proposal[] {
  function compareWith(peers: Peers): Proposal[] {
    const those = `${count(peers.runs.length, 'sound run')} of ${peers.areOwn ? 'this' : 'a similar'} request`;
    const keyOf = (call: RecordedCall): string => (peers.areOwn ? meaningOf(call) : call.tool);
    return differences({ ...peers, trace, calls, turns, those, keyOf }).map((one) =>
      one.ground === 'guess'
        ? { ...one, assertion: { ...one.assertion, description: `A guess. ${one.assertion.description}` } }
        : one,
    );
  }
  const proposals = compareWith(peersAmong(related));
  if (proposals.length > 0 || calls.some(isWorkingChange)) return proposals;
  // A failed run that changed nothing has most often left something undone.
  const { runs } = peersAmong(related.filter((run) => run.calls.some(isWorkingChange)));
  return compareWith({ runs: runs.slice(0, 1), areOwn: false, wrong: 'guess', lacking: 'guess' });
}
