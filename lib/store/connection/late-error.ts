import { parseError } from '@clickhouse/client';

/**
 * A server that fails after it has answered 200 appends the error to the result, behind the tag from its headers, and
 * hangs up. This gives the result up to there and throws the error, so that no reader takes it for rows.
 */
export async function* untilLateError(body: AsyncIterable<Buffer>, tag: string): AsyncGenerator<Buffer> {
  const marker = Buffer.from(`\r\n__exception__\r\n${tag}\r\n`);
  let held: Buffer = Buffer.alloc(0);
  try {
    for await (const chunk of body) {
      held = Buffer.concat([held, chunk]);
      const at = held.indexOf(marker);
      // The end of a chunk may be the start of the marker.
      const sound = held.subarray(0, at >= 0 ? at : -marker.length);
      held = held.subarray(sound.length);
      if (sound.length > 0) yield sound;
    }
  } catch (error) {
    if (!held.includes(marker)) throw error;
  }
  if (held.includes(marker)) throw parseError(held.toString('utf8', marker.length));
  if (held.length > 0) yield held;
}
