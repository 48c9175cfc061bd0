import type { CurationConfig } from '../../lib/config/evals.ts';
import type { Case } from '../../lib/domain/case.ts';
import { textOf } from '../../lib/domain/conversation.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import type { Message, TraceRecord } from '../../lib/domain/trace.ts';
import { findCandidate } from '../../lib/store/curation/case-sources.ts';
import type { Store } from '../../lib/store/open.ts';
import { type Labels, labelledCase, type Parts } from './labels.ts';
import { mocksOf } from './mocks.ts';
import { answerFingerprint } from './own-answer.ts';

export interface Turn {
  /** From 1. */
  readonly number: number;
  /** The place of the user's message, and of the next one. */
  readonly from: number;
  readonly to: number;
}

const isPrompt = ({ role }: Message): boolean => role === 'system' || role === 'developer';

/** A turn is one message of the user's, and all that the system did about it. */
export function turnsOf(messages: readonly Message[]): Turn[] {
  const starts = messages.flatMap(({ role }, at) => (role === 'user' ? [at] : []));
  return starts.map((from, i) => ({ number: i + 1, from, to: starts[i + 1] ?? messages.length }));
}

/** A parting word that got no reply is not where a run went wrong, but a message that crashed the agent is. */
export function chooseTurn({ messages, error }: TraceRecord, wanted?: number): Turn {
  const turns = turnsOf(messages);
  const lastAnswered = error ? undefined : turns.findLast(({ from, to }) => to > from + 1);
  const turn = wanted === undefined ? (lastAnswered ?? turns.at(-1)) : turns[wanted - 1];
  if (turn) return turn;
  throw new UsageError(
    turns.length > 0 ? `This trace has the turns 1 to ${turns.length}.` : 'The user says nothing in this trace.',
  );
}

function cut(trace: TraceRecord, { number, from, to }: Turn): Parts {
  const { messages } = trace;
  const opening = messages.findIndex((message) => !isPrompt(message));
  const answers = messages.slice(from, to).filter(({ role }) => role === 'assistant');
  const chunks = trace.retrievals?.flatMap(({ query, documents }) => documents.map((one) => ({ ...one, query })));
  return {
    origin: {
      source: 'production_sample',
      trace_id: trace.trace_id,
      turn: number,
      agent: trace.agent,
      answer_fingerprint: answerFingerprint(answers.map(textOf)),
    },
    input: { messages: messages.slice(opening, from + 1) },
    context: {
      system_prompt: messages.slice(0, opening).map(textOf).join('\n\n'),
      system_prompt_version: trace.prompt_version,
      model_config: trace.model,
      retrieved_chunks: chunks,
      tools: trace.tools,
      tool_mocks: mocksOf(messages, from, to),
    },
  };
}

/** A draft from a candidate, with nothing expected yet. It is not saved. Without a turn, the last that was answered. */
export async function draftFromCandidate(
  { database, identity }: Store,
  config: CurationConfig,
  traceId: string,
  options: Labels & { readonly turn?: number | undefined } = {},
): Promise<Case> {
  const candidate = await findCandidate(database, traceId, identity.traceKey(traceId));
  if (!candidate) throw new UsageError('No candidate has this trace id. It may be sampled out, expired or erased.');
  const { trace, holdout, ...provenance } = candidate;
  if (holdout) throw new UsageError('This trace is in the holdout, and can never become a case.');
  const parts = cut(trace, chooseTurn(trace, options.turn));
  return labelledCase({ ...parts, origin: { ...parts.origin, ...provenance } }, options, config);
}
