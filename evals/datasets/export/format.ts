import type { Case } from '../../../lib/domain/case.ts';
import { textOf } from '../../../lib/domain/conversation.ts';
import type { FrozenVersion } from '../../../lib/domain/dataset.ts';
import type { Message } from '../../../lib/domain/trace.ts';

export interface DatasetFormat {
  readonly name: string;
  /** What the other tool will not do with this version. */
  caveat?(version: FrozenVersion): string | undefined;
  /** `ending` is that of the file to write, or empty. */
  encode(version: FrozenVersion, ending: string): AsyncIterable<string | Uint8Array> | Iterable<string>;
}

/** Other tools read `.json` as one list, and anything else as one value a line. */
export function jsonOrLines(values: readonly object[], ending: string): string[] {
  return ending === '.json'
    ? [`${JSON.stringify(values, null, 2)}\n`]
    : values.map((one) => `${JSON.stringify(one)}\n`);
}

export function conversationOf({ context, input }: Case): Message[] {
  return [...(context.system_prompt ? [{ role: 'system', content: context.system_prompt }] : []), ...input.messages];
}

export function questionOf({ input }: Case): string {
  return textOf(input.messages.findLast(({ role }) => role === 'user') ?? { content: null });
}

/**
 * Everything for which the other tool has no field. It includes the dataset version, so that scores can be tied to it.
 */
export function metadataOf({ dataset, version, hash, erased }: FrozenVersion, content: Case): object {
  const { id, input, context, ...labels } = content;
  const { system_prompt: _prompt, ...otherContext } = context;
  return {
    case_id: id,
    dataset,
    dataset_version: version,
    dataset_hash: hash,
    amended: erased.length > 0,
    ...labels,
    ...(input.follow_ups && { follow_ups: input.follow_ups }),
    ...(input.user && { user: input.user }),
    ...otherContext,
  };
}
