import { isObject, type JsonObject } from '../../domain/json.ts';
import { type Call, MAX_PARSED_LENGTH, type Run, type Sighting, succeeded } from '../run.ts';
import { definedTools } from './definitions.ts';

const MAX_REQUIRED = 100;

function lacksRequired({ input, arguments: given }: Call, schema: JsonObject | undefined): boolean {
  const required = schema?.required;
  if (!Array.isArray(required) || required.length === 0) return false;
  // Arguments that are empty may not have been logged.
  if (!isObject(input)) return input === undefined && given !== '' && given.length <= MAX_PARSED_LENGTH;
  return required.slice(0, MAX_REQUIRED).some((name) => typeof name === 'string' && !Object.hasOwn(input, name));
}

/** Some tools take free text, such as code. Only what sets out to be JSON can be broken JSON. */
function isBrokenJson({ input, arguments: given }: Call): boolean {
  if (input !== undefined || !/^\s*(?:\{|\[["{])/.test(given)) return false;
  return given.length <= MAX_PARSED_LENGTH || !/[}\]]/.test(given.trimEnd().slice(-1));
}

export function brokenArguments({ trace, calls }: Run): Sighting[] {
  const schemas = calls.length > 0 && trace.tools ? definedTools(trace) : undefined;
  const isBroken = (call: Call): boolean => isBrokenJson(call) || lacksRequired(call, schemas?.get(call.tool));
  // Loggers print arguments in forms of their own, so a call that got its result was sound.
  const broken = calls.filter((call) => isBroken(call) && !(succeeded(call) && isAnswered(call)));
  if (broken.length === 0) return [];
  const lastSound = new Map(calls.filter((call) => !isBroken(call)).map(({ tool, message }) => [tool, message]));
  return broken.map(({ message, tool }) => ({ message, tool, isPlain: (lastSound.get(tool) ?? -1) < message }));
}

function isAnswered({ arguments: given, result, input }: Call): boolean {
  return !!result?.text && (input !== undefined || !/^\s*\{/.test(given) || /^\{'.*\}$/s.test(given.trim()));
}
