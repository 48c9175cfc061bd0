import { isObject, type JsonObject } from '../../lib/domain/json.ts';
import type { ChatTool } from '../../lib/http/chat.ts';
import type { GateCase } from './suite.ts';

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

function typeOf(value: unknown): JsonObject {
  if (Array.isArray(value)) return { type: 'array', items: typeOf(value[0]) };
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
    const types = Object.entries(mention.arguments ?? {}).map(([name, value]) => [name, typeOf(value)]);
    inferred.set(mention.tool, { ...inferred.get(mention.tool), ...Object.fromEntries(types) });
  }
  const define = ([name, properties]: [string, JsonObject]): ChatTool => ({
    type: 'function',
    function: { name, parameters: { type: 'object', properties, additionalProperties: true } },
  });
  return [...recorded, ...[...inferred].map(define)];
}
