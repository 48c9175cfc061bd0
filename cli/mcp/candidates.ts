// The holdout is never shown here. An agent that has read it could fit its fix to it, and it would then measure nothing.
import { z } from 'zod';
import { turnsOf } from '../../evals/cases/turns.ts';
import { createReviewContext, reviewItem } from '../../evals/review/context.ts';
import { boundedGroups } from '../../lib/domain/collections.ts';
import { textOf } from '../../lib/domain/conversation.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import { clip } from '../../lib/domain/text.ts';
import { STRATA, type TraceRecord } from '../../lib/domain/trace.ts';
import { findSignals, SIGNALS } from '../../lib/signals/signals.ts';
import { riskiestCandidates } from '../../lib/store/insights/riskiest.ts';
import { name } from '../../web/server/route.ts';
import { limit, offset, PAGE_CHARACTERS, tool } from './tool.ts';

const LONGEST_TEXT = PAGE_CHARACTERS / 4;

/** A value as it is, or the two ends of its JSON text if that is too long. */
function bounded(value: unknown): unknown {
  const json = JSON.stringify(value);
  return json !== undefined && json.length > LONGEST_TEXT ? clip(json, LONGEST_TEXT) : value;
}

function pageOfMessages({ messages }: TraceRecord, first: number): object {
  const turns = new Map(turnsOf(messages).map(({ from, number }) => [from, number]));
  const shown = messages.slice(first).map((message, i) => ({
    index: first + i,
    turn: turns.get(first + i),
    role: message.role,
    name: message.name,
    content: clip(textOf(message), LONGEST_TEXT),
    tool_calls: bounded(message.tool_calls?.map((call) => call.function)),
  }));
  const [page = []] = boundedGroups(shown, (one) => JSON.stringify(one).length, { bytes: PAGE_CHARACTERS, items: 500 });
  return { messages: page, next_message: page.length < shown.length ? first + page.length : null };
}

export const CANDIDATE_TOOLS = {
  list_candidates: tool({
    description: 'Filtered production traces, the riskiest first, with their opening words. Every filter must hold.',
    input: z.strictObject({
      pattern: name.optional().describe("A pattern's id."),
      agent: name.optional(),
      stratum: z.enum(STRATA).optional(),
      signal: z.enum(SIGNALS.map((signal) => signal.name)).optional(),
      search: name.optional().describe('A phrase anywhere in the trace, in any letter case.'),
      limit: limit(20, 100),
      offset,
    }),
    effect: 'reads',
    answer: ({ store }, query) => riskiestCandidates(store.database, query),
  }),

  read_candidate: tool({
    description:
      "One filtered trace, with its signals of failure, a person's `label` and a `model_label` where it has them. " +
      'If `next_message` is not null, ask again with that as `from_message`.',
    input: z.strictObject({ id: name.describe('A trace id or trace key.'), from_message: offset }),
    effect: 'reads',
    async answer({ store, config }, { id, from_message }) {
      const item = await reviewItem(createReviewContext(store, config), id);
      if (item.holdout) throw new UsageError('This trace is in the holdout, which only people may read.');
      const { trace_id, timestamp, agent, topic, stratum, label, model_label, case_ids, covered_by, trace } = item;
      if (from_message > 0) return { trace_id, ...pageOfMessages(trace, from_message) };
      const { model, prompt_version, outcome, error, feedback, retrievals, tools } = trace;
      const sizeable = Object.entries({ signals: findSignals(trace), error, feedback, retrievals, tools });
      return {
        ...{ trace_id, timestamp, agent, topic, model, prompt_version, outcome, stratum },
        ...{ label, model_label, case_ids, covered_by },
        ...Object.fromEntries(sizeable.map(([field, value]) => [field, bounded(value)])),
        ...pageOfMessages(trace, 0),
      };
    },
  }),
};
