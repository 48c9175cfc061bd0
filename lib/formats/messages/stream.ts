// A streamed OpenAI chat completion that was logged as its list of chunks.
import { groupBy } from '../../domain/collections.ts';
import { isObject, type JsonObject } from '../../domain/json.ts';
import { asList, asObject, asText } from '../spans/values.ts';

export function isStream(value: unknown): value is JsonObject[] {
  return (
    Array.isArray(value) && value.some((chunk) => isObject(chunk) && 'delta' in asObject(asList(chunk.choices)[0]))
  );
}

const joined = (pieces: readonly JsonObject[], name: string): string =>
  pieces.map((piece) => asText(piece[name]) ?? '').join('');

/** The message of the first choice. */
export function joinChunks(chunks: readonly unknown[]): JsonObject {
  const choices = chunks.flatMap((chunk) => asList(asObject(chunk).choices).map(asObject));
  const deltas = choices.filter(({ index }) => !index).map(({ delta }) => asObject(delta));
  const calls = groupBy(
    deltas.flatMap((delta) => asList(delta.tool_calls).map(asObject)),
    (piece) => piece.index,
  );
  return {
    role: 'assistant',
    content: joined(deltas, 'content'),
    tool_calls: [...calls.values()].map((pieces) => {
      const called = pieces.map((piece) => asObject(piece.function));
      return { id: pieces[0]?.id, name: called[0]?.name, arguments: joined(called, 'arguments') };
    }),
  };
}
