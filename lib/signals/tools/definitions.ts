import { isObject, type JsonObject } from '../../domain/json.ts';
import type { TraceRecord } from '../../domain/trace.ts';

/** The schema of each tool's arguments, by the tool's name. */
export function definedTools({ tools = [] }: TraceRecord): Map<string, JsonObject> {
  const schemas = new Map<string, JsonObject>();
  for (const tool of tools.filter(isObject)) {
    const { name, parameters, input_schema } = isObject(tool.function) ? tool.function : tool;
    const schema = parameters ?? input_schema;
    if (typeof name === 'string') schemas.set(name, isObject(schema) ? schema : {});
  }
  return schemas;
}
