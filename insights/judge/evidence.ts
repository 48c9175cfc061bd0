// What the judge reads of a trace. The outcome, the signals and people's labels are left out, so that it cannot just
// repeat them.
import { textOf } from '../../lib/domain/conversation.ts';
import { isObject } from '../../lib/domain/json.ts';
import { clip } from '../../lib/domain/text.ts';
import type { Message, TraceRecord } from '../../lib/domain/trace.ts';

/** The most characters of one text, and the most items of one list. */
interface Limits {
  readonly text: number;
  readonly items: number;
}

const SHORTEST_TEXT = 200;
const FEWEST_ITEMS = 2;
const SHRINK = 0.7;
/** The system prompt holds the rules to judge by, so it may be this many times as long as any other text. */
const PROMPT_FACTOR = 8;

/** Keeps more of the end, where a conversation shows how it went. */
function thin<Item>(items: readonly Item[] | undefined, most: number, show: (item: Item) => unknown): unknown {
  if (!items?.length) return undefined;
  if (items.length <= most) return items.map(show);
  const first = Math.ceil(most / 3);
  return [
    ...items.slice(0, first).map(show),
    `[${items.length - most} left out]`,
    ...items.slice(first - most).map(show),
  ];
}

const isPrompt = ({ role }: Message): boolean => role === 'system' || role === 'developer';

function toolName(tool: unknown): string {
  const definition = isObject(tool) && isObject(tool.function) ? tool.function : tool;
  return String(isObject(definition) ? (definition.name ?? definition.type) : definition);
}

function render({ messages, tools, retrievals, error, feedback }: TraceRecord, limits: Limits): string {
  const short = (text = ''): string | undefined => clip(text, limits.text) || undefined;
  const opening = messages.findIndex((message) => !isPrompt(message));
  const prompts = opening < 0 ? messages : messages.slice(0, opening);
  return JSON.stringify({
    system_prompt: clip(prompts.map(textOf).join('\n\n'), limits.text * PROMPT_FACTOR) || undefined,
    tools_offered: short(tools?.map(toolName).join(', ')),
    conversation: thin(messages.slice(prompts.length), limits.items, (message) => ({
      role: short(message.role),
      name: short(message.name),
      text: short(textOf(message)),
      has_attachment: (Array.isArray(message.content) && message.content.some(({ text }) => !text)) || undefined,
      tool_calls: thin(message.tool_calls, limits.items, ({ function: called }) => ({
        name: short(called?.name),
        arguments: short(called?.arguments),
      })),
    })),
    retrievals: thin(retrievals, limits.items, ({ query, documents }) => ({
      query: short(query),
      documents: thin(documents, limits.items, ({ text, selected }) => ({ text: short(text), selected })) ?? [],
    })),
    error: error && short(error.message ?? JSON.stringify(error)),
    user_feedback: thin(feedback, limits.items, ({ rating, comment }) => ({ rating, comment: short(comment) })),
  });
}

/** JSON text of at most `most` characters. Long texts lose their middle first, and only then do long lists. */
export function evidenceOf(trace: TraceRecord, most: number): string {
  let limits: Limits = { text: most, items: Math.floor(most / 20) };
  let evidence = render(trace, limits);
  while (evidence.length > most && limits.items > FEWEST_ITEMS) {
    limits =
      limits.text > SHORTEST_TEXT
        ? { ...limits, text: Math.max(SHORTEST_TEXT, Math.floor(limits.text * SHRINK)) }
        : { ...limits, items: Math.floor(limits.items * SHRINK) };
    evidence = render(trace, limits);
  }
  // Escapes and nested lists can still be over the limit. Half the room is left for quoting what remains.
  return evidence.length > most ? JSON.stringify(clip(evidence, most / 2 - 50)) : evidence;
}
