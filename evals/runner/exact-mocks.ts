// A parsed case holds an integer past 2^53 as text, and its hash depends on that. An agent must get the number.
import { parse } from 'yaml';
import type { Case, ToolMock } from '../../lib/domain/case.ts';
import { tidy } from '../../lib/domain/fields.ts';
import { isObject } from '../../lib/domain/json.ts';
import { LongInteger, MAY_HOLD_LONG_INTEGER, parseWithLongIntegers } from '../../lib/domain/long-integers.ts';
import { withNewlines } from '../../lib/formats/files/sources.ts';

type Mocks = Record<string, ToolMock>;

function fieldOf(parent: unknown, name: string): unknown {
  const tidied = tidy([name])(parent);
  return isObject(tidied) ? tidied[name] : undefined;
}

/** The parsed value, with each long integer that the file has without quotes. */
function restore(parsed: unknown, written: unknown): unknown {
  if (typeof written === 'bigint') {
    const isSame = parsed === String(written) || parsed === Number(written);
    return isSame && !Number.isSafeInteger(Number(written)) ? new LongInteger(String(written)) : parsed;
  }
  if (Array.isArray(parsed) && Array.isArray(written)) return parsed.map((item, i) => restore(item, written[i]));
  if (!isObject(parsed) || !isObject(written)) return parsed;
  return Object.fromEntries(Object.entries(parsed).map(([key, item]) => [key, restore(item, written[key])]));
}

function decoded<Entry extends Pick<ToolMock, 'returns' | 'json'>>({ json, ...entry }: Entry): Omit<Entry, 'json'> {
  return json ? { ...entry, returns: parseWithLongIntegers(String(entry.returns)) } : entry;
}

/** The mocks as an agent gets them. `fileText` is empty for a case that never had a file. */
export function exactMocks({ context }: Case, fileText: string): Mocks {
  let mocks = context.tool_mocks;
  if (fileText && MAY_HOLD_LONG_INTEGER.test(JSON.stringify(mocks))) {
    const options = { intAsBigInt: true, merge: true, maxAliasCount: -1, logLevel: 'error' } as const;
    const file: unknown = parse(withNewlines(fileText), options);
    mocks = restore(mocks, fieldOf(fieldOf(file, 'context'), 'tool_mocks')) as Mocks;
  }
  return Object.fromEntries(
    Object.entries(mocks).map(([tool, mock]) => [
      tool,
      { ...decoded(mock), ...(mock.calls && { calls: mock.calls.map(decoded) }) },
    ]),
  );
}
