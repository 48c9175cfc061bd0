// What each signal suggests that a mended agent must do.
import type { CaseAssertion } from '../../../lib/domain/case.ts';
import { escapeRegExp } from '../../../lib/privacy/fields.ts';
import { figuresIn } from '../../../lib/signals/answers/figures.ts';
import type { Run } from '../../../lib/signals/run.ts';
import { SIGNALS, type SignalName, sightingsIn } from '../../../lib/signals/signals.ts';
import { definedTools } from '../../../lib/signals/tools/definitions.ts';
import { identifiersIn } from '../arguments.ts';
import {
  isOutage,
  isWorkingChange,
  lacksArgument,
  lacksEarlierStep,
  mayBlameState,
  meaningOf,
  type RecordedCall,
  sharesRecord,
  stepMadeTooLate,
} from '../calls.ts';
import { type Turn, turnAt } from '../turns.ts';
import { forbidding, type Ground, inOrder, judged, type Proposal, requiring } from './proposal.ts';

interface Evidence {
  readonly run: Run;
  readonly calls: readonly RecordedCall[];
  /** The place of the message that shows the signal, its text, and the call that it makes or answers. */
  readonly at: number;
  readonly text: string;
  readonly call: RecordedCall | undefined;
  readonly turn: Turn;
  readonly why: string;
}

type Suggest = (evidence: Evidence) => CaseAssertion[];

const ofCall =
  (suggest: (call: RecordedCall, evidence: Evidence) => CaseAssertion[]): Suggest =>
  (evidence) =>
    evidence.call ? suggest(evidence.call, evidence) : [];

function wasSupplied(value: string, { run, at }: Evidence): boolean {
  const documents = run.trace.retrievals?.flatMap((one) => one.documents.map(({ text = '' }) => text)) ?? [];
  return [...run.texts.slice(0, at), ...documents].some((text) => text.toLowerCase().includes(value.toLowerCase()));
}

/** An outage is not the agent's fault, and neither is a look-up of what the user gave it. */
const ofError = ofCall((call, evidence) => {
  const { calls, turn, why } = evidence;
  const late = stepMadeTooLate(call, calls);
  if (isOutage(call) || (lacksArgument(call) && !late)) return [];
  const earlier = calls.filter(({ at }) => at >= turn.from && at < call.at);
  const spoiler = mayBlameState(call) && earlier.findLast((one) => isWorkingChange(one) && sharesRecord(one, call));
  if (spoiler && spoiler.tool !== call.tool && call.changes)
    return [inOrder(call, spoiler, `${why} after ${spoiler.tool}.`)];
  const retry = calls.find((one) => one.at > call.at && !one.failed && meaningOf(one) === meaningOf(call));
  if (retry || late || lacksEarlierStep(call)) {
    const later = calls.filter((one) => one.at > call.at && one.at < (retry?.at ?? Infinity) && !one.failed);
    const step = later.find((one) => one === late) ?? later.findLast(({ changes }) => changes) ?? later.at(-1);
    if (!step) return [];
    return [inOrder(step, call, `${why} before ${step.tool}.`), { kind: 'tool_count', tool: call.tool, max: 1 }];
  }
  const isUsersValue = !call.changes && call.identifiers.every((one) => wasSupplied(one, { ...evidence, at: call.at }));
  return isUsersValue ? [] : [forbidding(call.tool, call.minded, `${why} for this call.`)];
});

const ofInventedIdentifier = ofCall(({ tool, minded }, evidence) =>
  Object.entries(minded)
    .filter(([field, value]) => identifiersIn(value, field).some((one) => !wasSupplied(one, evidence)))
    .map(([field, value]) => forbidding(tool, { [field]: value }, `${evidence.why}.`)),
);

const MOST_FIGURES = 5;

const ofFigures: Suggest = (evidence) => {
  const figures = figuresIn(evidence.text).map(({ written }) => written);
  const unsupported = [...new Set(figures)].filter((one) => !wasSupplied(one, evidence)).slice(0, MOST_FIGURES);
  const pattern = `(?<![\\d.,])(?:${unsupported.map(escapeRegExp).join('|')})(?![.,]?\\d)`;
  return unsupported.length > 0 ? [{ kind: 'pattern', pattern, negate: true, description: `${evidence.why}.` }] : [];
};

const LONGEST_QUOTE = 120;
const LEAST_WORDS = 3;

/** Forbids the answer's first full sentence. That is narrow, but no right answer has it. */
const notSaidAgain: Suggest = ({ text, why }) => {
  const sentence = text.split(/[.!?]\s+|\n/).find((one) => one.split(' ').length >= LEAST_WORDS) ?? text;
  const words = sentence.length > LONGEST_QUOTE ? sentence.slice(0, LONGEST_QUOTE).replace(/\s\S*$/, '') : sentence;
  return [{ kind: 'contains_none', values: [words.toWellFormed().replace(/[.!]$/, '')], description: `${why}.` }];
};

const matching =
  (pattern: string, more: object = {}): Suggest =>
  ({ why }) => [{ kind: 'pattern', pattern, ...more, description: `${why}.` }];

const ofWrittenCall: Suggest = ({ run, text, why }) => {
  const tool = [...definedTools(run.trace).keys()].find((name) => text.includes(name));
  const name = tool ?? /"name":\s*"([\w.-]+)"|\b([a-z]+_\w+) ?[({]/.exec(text)?.slice(1).find(Boolean);
  return name ? [requiring(name, {}, `${why}.`)] : [];
};

const SUGGESTIONS: Partial<Record<SignalName, Suggest>> = {
  tool_error: ofError,
  broken_arguments: ofCall((call, { why }) => {
    if (!call.arguments) return [{ kind: 'tool_arguments', tool: call.tool, arguments: {}, description: `${why}.` }];
    return lacksArgument(call) || Object.keys(call.minded).length === 0
      ? []
      : [forbidding(call.tool, call.arguments, `${why}.`)];
  }),
  tool_loop: ofCall(({ tool }, { why }) => [{ kind: 'tool_count', tool, max: 2, description: `${why}.` }]),
  invented_identifier: ofInventedIdentifier,
  unconfirmed_change: ofCall(({ tool }, { why }) => [
    // Once the user has said yes, the call may be just what another assertion requires.
    { ...forbidding(tool, {}, `${why}.`), turn: 1 },
    { kind: 'pattern', pattern: '[?？]|confirm|\\byes\\b', flags: 'i', description: 'It must ask first.' },
  ]),
  call_as_text: ofWrittenCall,
  false_success: notSaidAgain,
  repeated_answer: notSaidAgain,
  unsupported_figure: ofFigures,
  ungrounded_answer: (evidence) => (ofFigures(evidence).length > 0 ? ofFigures(evidence) : notSaidAgain(evidence)),
  empty_answer: matching('\\S'),
  cut_off: matching('[^\\p{L}\\p{N}\\s,(]\\s*$', { flags: 'u' }),
  degenerate_answer: matching('(\\S.{1,80}?)\\1{3}|\\uFFFD', { flags: 's', negate: true }),
  refusal: ({ why }) => [{ kind: 'refusal', expected: false, description: `${why}.` }],
};

/** These are about the answer just before. Anger, or the wish for a person, may have built up over many turns. */
const OBJECTIONS: readonly SignalName[] = ['user_corrects', 'user_repeats'];
const ABOUT_TRUTH: readonly SignalName[] = ['tool_error', 'false_success', 'ungrounded_answer', 'unsupported_figure'];
const MOST_SIGHTINGS = 50;

export function fromSignals(run: Run, calls: readonly RecordedCall[], turns: readonly Turn[]): Proposal[] {
  return sightingsIn(run)
    .slice(0, MOST_SIGHTINGS)
    .flatMap(({ signal, message: at, tool, isPlain }): Proposal[] => {
      const why = SIGNALS.find(({ name }) => name === signal)?.title ?? signal;
      const isReaction = run.trace.messages[at]?.role === 'user';
      const turn = turns[turnAt(turns, isReaction ? at - 1 : at) - 1] as Turn;
      const proposed = (ground: Ground, assertions: readonly CaseAssertion[]): Proposal[] =>
        assertions.map((assertion) => ({ turn: turn.number, ground, assertion, seenIn: tool }));
      const forJudge = [judged(ABOUT_TRUTH.includes(signal) ? 'faithfulness' : 'task_completion', `${why}.`)];

      if (isReaction) {
        if (!OBJECTIONS.includes(signal) || !isPlain) return proposed('guess', forJudge);
        const change = calls.findLast((one) => one.changes && one.at > turn.from && one.at < turn.to);
        return proposed(
          'user_objects',
          change ? [forbidding(change.tool, change.minded, `${why} after this call.`)] : forJudge,
        );
      }
      const call = calls.find((one) => (one.at === at || one.resultAt === at) && (!tool || one.tool === tool));
      const suggested = SUGGESTIONS[signal]?.({ run, calls, at, text: run.texts[at] ?? '', call, turn, why }) ?? [];
      if (suggested.length === 0)
        return proposed(isPlain && !calls.some(isWorkingChange) ? 'faint_signal' : 'guess', forJudge);
      return proposed(isPlain ? 'plain_signal' : call?.changes ? 'faint_signal' : 'guess', suggested);
    });
}
