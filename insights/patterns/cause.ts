// Picks, from all that went wrong in one trace, what best explains the rest.
import { asText, isObject } from '../../lib/domain/json.ts';
import type { TraceRecord } from '../../lib/domain/trace.ts';
import { firstAfter, type Run, readRun, succeeded } from '../../lib/signals/run.ts';
import { type SignalName, sightingsIn } from '../../lib/signals/signals.ts';
import type { Cause } from '../../lib/store/patterns/members.ts';
import { errorText } from './error-text.ts';

/** The signal of a trace that ended in an error of its own. */
export const CRASH = 'crash';

const LONGEST_COMPLAINT = 200;

/** Where one message shows several, what the user wants comes before their tone. */
const SYMPTOMS: readonly SignalName[] = [
  'asks_for_person',
  'user_gives_up',
  'user_corrects',
  'user_repeats',
  'user_angry',
];

type Sighting = ReturnType<typeof sightingsIn>[number];

const isSymptom = ({ signal }: Sighting): boolean => SYMPTOMS.includes(signal);
const isError = ({ signal }: Sighting): boolean => signal === 'tool_error';
const isFault = (sighting: Sighting): boolean => !isError(sighting) && !isSymptom(sighting);

/** From the likeliest cause to the least likely. Within a rank the earliest counts, since the others may follow from it. */
function likeliest(run: Run, sightings: readonly Sighting[]): Sighting | undefined {
  const { calls, requests, trace } = run;
  const lastSuccess = new Map(calls.filter(succeeded).map(({ tool, message }) => [tool, message]));
  const lastChange = calls.findLast((call) => call.kind.change && succeeded(call))?.message ?? -1;
  // An identifier that the tool accepted may be known from outside the trace, and did not cause what followed.
  const wasAccepted = ({ signal, message, tool }: Sighting): boolean =>
    signal === 'invented_identifier' &&
    calls.some((call) => call.message === message && call.tool === tool && succeeded(call));
  const faults = sightings.filter((one) => isFault(one) && !wasAccepted(one));
  const fault = faults.find(({ isPlain }) => isPlain);
  const errors = sightings.filter(isError);
  const neverWorked = ({ tool = '', message }: Sighting): boolean => (lastSuccess.get(tool) ?? -1) < message;
  const leadsToFault = ({ message }: Sighting): boolean =>
    fault !== undefined &&
    message < fault.message &&
    firstAfter(requests, message) === firstAfter(requests, fault.message);
  // A known failure that went on to change something failed there, and not at a look-up that the agent got past.
  const wasLeftBehind = ({ message }: Sighting): boolean =>
    trace.outcome === 'failure' &&
    message < lastChange &&
    !calls.some((call) => call.result?.message === message && call.kind.change);
  const symptoms = sightings
    .filter(isSymptom)
    .sort((a, b) => a.message - b.message || SYMPTOMS.indexOf(a.signal) - SYMPTOMS.indexOf(b.signal));
  const lastError = errors.findLast(neverWorked) ?? errors.at(-1);
  return (
    errors.find((one) => one.isPlain || (neverWorked(one) && leadsToFault(one))) ??
    fault ??
    (lastError && !wasLeftBehind(lastError) ? lastError : undefined) ??
    faults[0] ??
    symptoms.find(({ isPlain }) => isPlain) ??
    sightings.find(wasAccepted) ??
    symptoms[0]
  );
}

/** An error that only a step tells of has no message of its own. */
function errorOf({ calls, trace }: Run, { message, tool }: Sighting): string {
  const result = calls.find((call) => call.result?.message === message)?.result;
  if (result?.failed) return errorText(result.text);
  const step = trace.steps?.filter(isObject).findLast(({ name, error }) => name === tool && error);
  return step ? errorText(asText(step.error)) : '';
}

export function causeOf(trace: TraceRecord): Cause {
  const { messages, error, feedback = [] } = trace;
  const run = readRun(trace);
  const change = run.calls.findLast(({ kind }) => kind.change) ?? run.calls.findLast(({ kind }) => kind.handsOver);
  const complaint = feedback.find(({ rating, comment }) => rating === 'negative' && comment)?.comment ?? '';
  const unexplained: Cause = {
    signal: '',
    is_symptom: false,
    tool: '',
    error: '',
    message: change?.message ?? run.answers.at(-1)?.message ?? -1,
    changing_tool: change?.tool ?? '',
    last_tool: (change ?? run.calls.at(-1))?.tool ?? '',
    complaint: complaint.replace(/\s+/g, ' ').slice(0, LONGEST_COMPLAINT),
  };

  const found = likeliest(run, sightingsIn(run));
  if (error && !(found && isError(found) && found.isPlain)) {
    const said = [error.type, error.message].filter((part) => typeof part === 'string' && part !== '');
    return { ...unexplained, signal: CRASH, error: errorText(said.join(': ')), message: messages.length - 1 };
  }
  if (!found) return unexplained;
  const { signal, message, tool = '' } = found;
  return {
    ...unexplained,
    signal,
    is_symptom: isSymptom(found),
    tool,
    error: isError(found) ? errorOf(run, found) : '',
    message,
  };
}
