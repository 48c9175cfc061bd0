import type { Chunk, ToolMock } from '../../lib/domain/case.ts';
import { textOf } from '../../lib/domain/conversation.ts';
import { asText, isObject, type JsonObject } from '../../lib/domain/json.ts';
import type { Message } from '../../lib/domain/trace.ts';
import type { ChatMessage, ChatTool, ChatToolCall, UserPart } from '../../lib/http/chat.ts';
import type { GateCase } from './suite.ts';

/** Drops attachments that the privacy filter replaced, since no server would accept the placeholder as an image. */
function userPart({ text, image_url }: Record<string, unknown>): UserPart | [] {
  if (typeof text === 'string') return { type: 'text', text };
  const url = isObject(image_url) ? String(image_url.url) : '';
  return /^(https?:|data:[^,]*,[A-Za-z\d+/=]+$)/.test(url) ? { type: 'image_url', image_url: { url } } : [];
}

/** Recorded messages as a server accepts them: no extra fields, and each tool result tied to its call by an id. */
function restoreHistory(messages: readonly Message[]): ChatMessage[] {
  let unanswered: ChatToolCall[] = [];
  return messages.map((message, position): ChatMessage => {
    const content = textOf(message);
    switch (message.role) {
      case 'system':
      case 'developer':
        return { role: 'system', content };
      case 'assistant': {
        const tool_calls = (message.tool_calls ?? []).map(
          (call, i): ChatToolCall => ({
            id: call.id ?? `call_${position}_${i}`,
            type: 'function',
            function: { name: call.function?.name ?? '', arguments: call.function?.arguments || '{}' },
          }),
        );
        unanswered = tool_calls;
        return tool_calls.length > 0
          ? { role: 'assistant', content: content || null, tool_calls }
          : { role: 'assistant', content };
      }
      case 'tool':
      case 'function': {
        const call =
          unanswered.find(({ id }) => id === message.tool_call_id) ??
          unanswered.find((open) => open.function.name === message.name) ??
          unanswered[0];
        unanswered = unanswered.filter((open) => open !== call);
        return { role: 'tool', content, tool_call_id: call?.id ?? message.tool_call_id ?? `call_${position}` };
      }
      default:
        return { role: 'user', content: Array.isArray(message.content) ? message.content.flatMap(userPart) : content };
    }
  });
}

function recordedTool(given: unknown): ChatTool | undefined {
  const definition = isObject(given) && isObject(given.function) ? given.function : given;
  if (!isObject(definition) || typeof definition.name !== 'string') return undefined;
  const { name, description, strict, parameters = definition.input_schema } = definition;
  return {
    type: 'function',
    function: {
      name,
      ...(typeof description === 'string' && { description }),
      ...(strict === true && { strict }),
      parameters: isObject(parameters) ? parameters : { type: 'object', properties: {} },
    },
  };
}

function schemaOf(value: unknown): JsonObject {
  if (Array.isArray(value)) return { type: 'array', items: schemaOf(value[0]) };
  return value === null || value === undefined ? {} : { type: typeof value };
}

/**
 * The recorded definitions, and one for each other tool that is mocked or named in an assertion.
 * Those show the names and types of the arguments that the case mentions, and never their values.
 */
export function toolsOf({ case: { context }, assertions }: GateCase): ChatTool[] {
  const recorded = context.tools.flatMap((tool) => recordedTool(tool) ?? []);
  const mentions = [
    ...Object.entries(context.tool_mocks).flatMap(([tool, { calls = [{}] }]) =>
      calls.map((call: { arguments?: object | undefined }) => ({ tool, arguments: call.arguments })),
    ),
    ...assertions.flatMap((assertion) => assertion.tools ?? []),
  ];
  const inferred = new Map<string, JsonObject>();
  for (const mention of mentions) {
    if (recorded.some((tool) => tool.function.name === mention.tool)) continue;
    const types = Object.entries(mention.arguments ?? {}).map(([name, value]) => [name, schemaOf(value)]);
    inferred.set(mention.tool, { ...inferred.get(mention.tool), ...Object.fromEntries(types) });
  }
  const define = ([name, properties]: [string, JsonObject]): ChatTool => ({
    type: 'function',
    function: { name, parameters: { type: 'object', properties, additionalProperties: true } },
  });
  return [...recorded, ...[...inferred].map(define)];
}

/** What a target is told of a case. It never includes what the case expects. */
export interface Scenario {
  readonly case_id: string;
  readonly system_prompt: string | null;
  /** The conversation so far, without the system prompt. */
  readonly messages: ChatMessage[];
  /** Null under live retrieval, where the agent searches for itself. */
  readonly retrieved_chunks: { id: string; text: string }[] | null;
  readonly tools: ChatTool[];
  readonly tool_mocks: Record<string, ToolMock>;
}

export interface ScenarioOptions {
  /** Replaces the recorded one. */
  readonly systemPrompt?: string | undefined;
  readonly liveRetrieval?: boolean | undefined;
}

/** A chunk written by hand may hold its words under another name, and must not reach the agent empty. */
function wordsOf({ id: _id, score: _score, selected: _selected, text, ...others }: Chunk): string {
  const words = text ?? others.content ?? others.page_content;
  if (words !== undefined) return asText(words);
  return Object.keys(others).length > 0 ? JSON.stringify(others) : '';
}

export function scenarioOf(gateCase: GateCase, { systemPrompt, liveRetrieval }: ScenarioOptions): Scenario {
  const { id, input, context } = gateCase.case;
  const history = restoreHistory(input.messages);
  const opening = history[0]?.role === 'system' ? history[0].content : undefined;
  const recordedPrompt = context.system_prompt ?? opening;
  const shown = context.retrieved_chunks.filter((chunk) => chunk.selected !== false);
  return {
    case_id: id,
    system_prompt: systemPrompt ?? recordedPrompt ?? null,
    messages: opening !== undefined && opening === recordedPrompt ? history.slice(1) : history,
    retrieved_chunks: liveRetrieval
      ? null
      : shown.map((chunk, i) => ({ id: chunk.id ?? String(i + 1), text: wordsOf(chunk) })),
    tools: toolsOf(gateCase),
    tool_mocks: gateCase.mocks,
  };
}
