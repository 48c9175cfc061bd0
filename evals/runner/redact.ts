// Everything that an agent said passes through here, and so through the privacy filter, before it is stored or shown.
import type { Case } from '../../lib/domain/case.ts';
import { textOf, userTurns } from '../../lib/domain/conversation.ts';
import { asText } from '../../lib/domain/json.ts';
import { asExactText } from '../../lib/domain/long-integers.ts';
import type { Step, TrialResult } from '../../lib/domain/run.ts';
import type { Message } from '../../lib/domain/trace.ts';
import type { PrivacyFilter } from '../../lib/privacy/types.ts';
import type { ObservedCall } from '../assertions/kind.ts';
import { createSecretScrubber } from './credentials.ts';
import type { Attempt } from './mocks.ts';
import type { RawTrial } from './trial.ts';

/** Text is cut after the filter, since half an address would no longer be recognised. */
const LONGEST_NOTE = 4000;

export interface Redacted<Value> {
  readonly value: Value;
  /** Raw user ids and e-mail addresses. The caller hashes them. */
  readonly identities: readonly string[];
}

interface Redactor {
  trial(testCase: Case, raw: RawTrial): Redacted<TrialResult>;
  /** The user's last words, and these notes on the case. */
  about(testCase: Case, notes: readonly string[]): Redacted<{ input: string; notes: string[] }>;
  text(text: string): string;
}

/** Keeps both ends, since an error's cause may be at either. */
function shortened(text: string): string {
  const half = LONGEST_NOTE / 2;
  return text.length > LONGEST_NOTE ? `${text.slice(0, half)} … ${text.slice(-half)}` : text;
}

function measuresOf(attempt: Attempt): Pick<TrialResult, 'trial' | 'latency_ms' | 'tokens'> {
  const { latency_ms, tokens = null } = attempt.observed();
  return { trial: attempt.trial, latency_ms: Math.round(latency_ms * 10) / 10, tokens };
}

/** What is left of a trial that the filter could not finish: its outcome, and none of its text. */
function withheld({ attempt, status, judgements }: RawTrial): Redacted<TrialResult> {
  const error = 'the privacy filter could not finish, so the text of this trial is withheld';
  const bare = judgements.map((judgement) => ({ ...judgement, detail: '' }));
  return { identities: [], value: { ...measuresOf(attempt), status, error, trajectory: [], judgements: bare } };
}

export function createRedactor(filter: PrivacyFilter): Redactor {
  const scrub = createSecretScrubber();
  const says = (role: string, text: string): Message => ({ role, content: scrub(text) });

  /** As one conversation with the case's history, so that a name given there is known wherever it comes again. */
  function pass(
    history: readonly Message[],
    messages: readonly Message[],
  ): Redacted<{ before: Message[]; after: Message[] }> {
    const { value, identities } = filter.filterTrace({ trace_id: 'trial', messages: [...history, ...messages] });
    const [before, after] = [value.messages.slice(0, history.length), value.messages.slice(history.length)];
    return { value: { before, after }, identities };
  }

  function trial({ input }: Case, { attempt, status, error, judgements }: RawTrial): Redacted<TrialResult> {
    const outgoing: Message[] = [];
    let filtered: readonly Message[] = [];
    const enqueue = (message: Message): (() => Message) => {
      const position = outgoing.push(message) - 1;
      return () => filtered[position] ?? { role: message.role, content: null };
    };
    const enqueueText = (role: string, text: string): (() => string) => {
      if (text === '') return () => '';
      const held = enqueue(says(role, text));
      return () => textOf(held());
    };

    function stepOf(event: string | ObservedCall): () => Step {
      if (typeof event === 'string') {
        const text = enqueueText('assistant', event);
        return () => ({ type: 'message', text: text() });
      }
      const call = { function: { name: scrub(event.name), arguments: scrub(asText(event.arguments)) } };
      const asked = enqueue({ role: 'assistant', content: null, tool_calls: [call] });
      const result = enqueueText('tool', asExactText(event.result));
      return () => {
        const { name = '', arguments: given = '' } = asked().tool_calls?.[0]?.function ?? {};
        return { type: 'tool_call', name, arguments: given, result: result(), mocked: event.mocked };
      };
    }
    const steps: (() => Step)[] = [];
    for (const { user, retrieved, events, answer } of attempt.turns) {
      const said = user === undefined ? undefined : enqueueText('user', user);
      if (said) steps.push(() => ({ type: 'user', text: said() }));
      const ids = retrieved?.map((id) => enqueueText('tool', id));
      if (ids) steps.push(() => ({ type: 'retrieval', ids: ids.map((id) => id()) }));
      steps.push(...[...events, ...(answer === undefined ? [] : [answer])].map(stepOf));
    }
    const details = judgements.map((judgement) => ({ judgement, detail: enqueueText('tool', judgement.detail) }));
    const errorText = enqueueText('tool', error);

    const { value, identities } = pass(input.messages, outgoing);
    filtered = value.after;
    return {
      identities,
      value: {
        ...measuresOf(attempt),
        status,
        error: shortened(errorText()),
        trajectory: steps.map((step) => step()),
        judgements: details.map(({ judgement, detail }) => ({ ...judgement, detail: shortened(detail()) })),
      },
    };
  }

  return {
    trial(testCase, raw) {
      try {
        return trial(testCase, raw);
      } catch {
        return withheld(raw);
      }
    },
    about({ input }, notes) {
      const { value, identities } = pass(
        input.messages,
        notes.map((note) => says('tool', note)),
      );
      const lastWords = shortened(scrub(userTurns(value.before).at(-1) ?? ''));
      return { identities, value: { input: lastWords, notes: value.after.map(textOf) } };
    },
    text: (text) =>
      shortened(
        pass([], [says('tool', text)])
          .value.after.map(textOf)
          .join(''),
      ),
  };
}
