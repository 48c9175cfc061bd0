import type { RejectedRecord } from '../../lib/domain/stage.ts';
import { createDropList, type DropList } from '../../lib/formats/files/drop-list.ts';
import type { IncomingMessage } from '../../lib/kafka/consumer.ts';
import { writePointer } from '../../lib/kafka/pointer.ts';
import { DEAD_LETTERS } from '../../lib/kafka/topics.ts';
import type { ServiceContext } from './service.ts';

export interface RejectedMessage extends RejectedRecord {
  readonly message: IncomingMessage;
  /** The trace key of a record that could be read, whether or not the archive holds it under that key. */
  readonly about?: string | undefined;
}

const LOGGED_A_BATCH = 10;

function toKeep({ message, ...record }: RejectedMessage, dropList: DropList): RejectedRecord {
  if (message.fault) return { ...record, payload: writePointer(message) };
  const payload = dropList.fromPayload(record.payload);
  const isLeftOut = record.payload === message.value && payload.length === 0 && message.value.length > 0;
  return { original: record.payload, ...record, payload: isLeftOut ? writePointer(message) : payload };
}

/** The record goes to the archive, sealed. The dead letter and the log get only the reason and a pointer. */
export async function sendToDeadLetters(context: ServiceContext, rejected: readonly RejectedMessage[]): Promise<void> {
  if (rejected.length === 0) return;
  const { bus, logger, outages } = context;
  const { archive } = await context.store();
  const dropList = createDropList((await context.configForStore()).gateway.drop);
  const cleaned = rejected.map((record) => toKeep(record, dropList));
  const ids = await outages.waitOut('clickhouse', () => archive.keepRejected(cleaned));
  const letters = rejected.map(({ stage, rejection: { reason, detail }, about: trace_key = '', message }, i) => {
    const { topic, partition, offset } = message;
    return { id: ids[i] as string, stage, reason, detail, trace_key, topic, partition, offset };
  });
  await outages.waitOut('kafka', () => bus.publish(DEAD_LETTERS, letters));
  for (const letter of letters.slice(0, LOGGED_A_BATCH)) logger.warn({ ...letter, of: letters.length }, 'Rejected.');
}
