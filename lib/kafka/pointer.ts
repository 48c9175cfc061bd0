// The drop list cannot be applied to a message that cannot be decoded, so the archive may not keep that message. It
// keeps a pointer to the message's place in its topic, which holds it for as long as the archive would have.
import { groupBy } from '../domain/collections.ts';
import type { Bus } from './bus.ts';
import type { IncomingMessage } from './consumer.ts';

export interface Pointer {
  readonly partition: number;
  readonly offset: number;
  /** A topic that was made anew has other messages at the same offsets. */
  readonly timestamp: number;
}

export function writePointer({ partition, offset, timestamp }: IncomingMessage): Buffer {
  return Buffer.from(`kafka:${partition}:${offset}:${timestamp}`);
}

export function readPointer(payload: Buffer): Pointer | undefined {
  const found = /^kafka:(\d+):(\d+):(-?\d+)$/.exec(payload.toString('latin1', 0, 100));
  return found ? { partition: Number(found[1]), offset: Number(found[2]), timestamp: Number(found[3]) } : undefined;
}

/** The messages that Kafka still has, each with the item that points to it. `topic` is without its prefix. */
export async function* followPointers<Item extends Pointer & { readonly topic: string }>(
  bus: Bus,
  items: readonly Item[],
): AsyncGenerator<{ item: Item; value: Buffer }> {
  for (const group of groupBy(items, ({ topic, partition }) => `${topic} ${partition}`).values()) {
    const { topic, partition } = group[0] as Item;
    const byOffset = new Map(group.map((item) => [item.offset, item]));
    for await (const { offset, timestamp, value } of bus.reread(bus.fullName(topic), partition, [...byOffset.keys()])) {
      const item = byOffset.get(offset);
      if (item?.timestamp === timestamp) yield { item, value };
    }
  }
}
