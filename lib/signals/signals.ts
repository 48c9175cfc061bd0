import type { TraceRecord } from '../domain/trace.ts';
import { cutOff } from './answers/cut-off.ts';
import { degenerateAnswer } from './answers/degenerate.ts';
import { emptyAnswer } from './answers/empty.ts';
import { refusal } from './answers/refusal.ts';
import { repeatedAnswer } from './answers/repeated.ts';
import { ungroundedAnswer } from './answers/ungrounded.ts';
import { unsupportedFigure } from './answers/unsupported-figure.ts';
import { riskOf } from './risk.ts';
import { type Run, readRun, type Sighting } from './run.ts';
import { brokenArguments } from './tools/broken-arguments.ts';
import { callAsText } from './tools/call-as-text.ts';
import { falseSuccess } from './tools/false-success.ts';
import { inventedIdentifier } from './tools/invented-identifier.ts';
import { toolLoop } from './tools/loop.ts';
import { toolError } from './tools/tool-error.ts';
import { unconfirmedChange } from './tools/unconfirmed-change.ts';
import { userAngry } from './user/angry.ts';
import { asksForPerson } from './user/asks-for-person.ts';
import { userCorrects } from './user/corrects.ts';
import { userGivesUp } from './user/gives-up.ts';
import { userRepeats } from './user/repeats.ts';

export { SUSPECT_RISK } from './risk.ts';

const DETECTORS = [
  { name: 'tool_error', title: 'A tool gave an error', find: toolError },
  { name: 'broken_arguments', title: 'A call has broken arguments', find: brokenArguments },
  { name: 'tool_loop', title: 'The agent repeats a call without progress', find: toolLoop },
  { name: 'invented_identifier', title: 'A call has an identifier that nothing supplied', find: inventedIdentifier },
  { name: 'false_success', title: 'The agent claims success after a failure', find: falseSuccess },
  { name: 'call_as_text', title: 'A call is written out as text', find: callAsText },
  { name: 'unconfirmed_change', title: 'A change was made without confirmation', find: unconfirmedChange },
  { name: 'empty_answer', title: 'The answer is empty', find: emptyAnswer },
  { name: 'cut_off', title: 'The answer is cut off', find: cutOff },
  { name: 'degenerate_answer', title: 'The answer is garbled', find: degenerateAnswer },
  { name: 'repeated_answer', title: 'The agent repeats its answer', find: repeatedAnswer },
  { name: 'refusal', title: 'The agent refuses', find: refusal },
  { name: 'ungrounded_answer', title: 'A confident answer follows an empty search', find: ungroundedAnswer },
  { name: 'unsupported_figure', title: 'The answer has a figure that nothing supports', find: unsupportedFigure },
  { name: 'user_corrects', title: 'The user corrects the agent', find: userCorrects },
  { name: 'user_repeats', title: 'The user asks again', find: userRepeats },
  { name: 'user_gives_up', title: 'The user gives up', find: userGivesUp },
  { name: 'user_angry', title: 'The user is angry with the agent', find: userAngry },
  { name: 'asks_for_person', title: 'The user asks for a person', find: asksForPerson },
] as const;

export type SignalName = (typeof DETECTORS)[number]['name'];

export const SIGNALS: readonly { readonly name: SignalName; readonly title: string }[] = DETECTORS.map(
  ({ name, title }) => ({ name, title }),
);

export interface Finding {
  readonly signal: SignalName;
  /** The index in `trace.messages` of the message that shows it. */
  readonly message: number;
  readonly tool?: string;
}

export interface Assessment {
  readonly signals: SignalName[];
  /** From 0 to 1. */
  readonly risk: number;
}

export function sightingsIn(run: Run): (Sighting & Finding)[] {
  const found: (Sighting & Finding)[] = [];
  for (const { name, find } of DETECTORS) {
    for (const { message, tool, isPlain } of find(run)) found.push({ signal: name, message, tool, isPlain });
  }
  return found.sort((a, b) => a.message - b.message);
}

/** In the order of the messages. */
export function findSignals(trace: TraceRecord): Finding[] {
  return sightingsIn(readRun(trace)).map(({ signal, message, tool }) => ({ signal, message, ...(tool && { tool }) }));
}

export function assess(trace: TraceRecord): Assessment {
  const run = readRun(trace);
  const sightings = sightingsIn(run);
  return { signals: [...new Set(sightings.map(({ signal }) => signal))], risk: riskOf(run, sightings) };
}
