// Samples for Inspect's `json_dataset`.
import { textOf } from '../../../lib/domain/conversation.ts';
import { asText, isObject, tryJson } from '../../../lib/domain/json.ts';
import type { Message } from '../../../lib/domain/trace.ts';
import { conversationOf, type DatasetFormat, jsonOrLines, metadataOf } from './format.ts';

const ROLES: Readonly<Record<string, string>> = {
  system: 'system',
  developer: 'system',
  assistant: 'assistant',
  tool: 'tool',
  function: 'tool',
};

/** Inspect refuses null content, and takes a call's arguments as an object. */
function messageOf(message: Message): object {
  const tool_calls = message.tool_calls?.map(({ id = '', function: called }) => {
    const given = tryJson(called?.arguments ?? '');
    return { id, function: called?.name ?? '', arguments: isObject(given) ? given : {}, type: 'function' };
  });
  const { role, tool_call_id, name } = message;
  return { role: ROLES[role] ?? 'user', content: textOf(message), tool_calls, tool_call_id, function: name };
}

export const inspect: DatasetFormat = {
  name: 'inspect',
  encode(version, ending) {
    const samples = version.cases.map((content) => {
      const { answer, behavior, must_mention } = content.expected;
      return {
        id: content.id,
        input: conversationOf(content).map(messageOf),
        target: answer ?? (behavior === undefined ? (must_mention?.join(', ') ?? '') : asText(behavior)),
        metadata: metadataOf(version, content),
      };
    });
    return jsonOrLines(samples, ending);
  },
};
