import type { RejectedRecord } from '../archive/archive.ts';
import { createDropList } from '../input/drop-list.ts';
import type { IncomingMessage } from '../kafka/fetched.ts';
import { DEAD_LETTERS } from '../kafka/topics/dead-letters.ts';
import type { ServiceContext } from './service.ts';

export interface RejectedMessage extends RejectedRecord {
  readonly message: IncomingMessage;
}

const LOGGED_A_BATCH = 10;

/** The record goes to the archive, sealed. The dead letter and the log get only the reason and a pointer. */
export async function sendToDeadLetters(context: ServiceContext, rejected: readonly RejectedMessage[]): Promise<void> {
  if (rejected.length === 0) return;
  const { bus, logger, outages } = context;
  const { archive } = await context.store();
  const { fromPayload } = createDropList((await context.configForStore()).gateway.drop);
  const cleaned = rejected.map((record) => ({
    ...record,
    payload: fromPayload(record.payload),
    original: record.payload,
  }));
  const ids = await outages.waitOut('clickhouse', () => archive.keepRejected(cleaned));
  const letters = rejected.map(({ stage, rejection: { reason, detail }, trace_key = '', message }, i) => {
    const { topic, partition, offset } = message;
    return { id: ids[i] as string, stage, reason, detail, trace_key, topic, partition, offset };
  });
  await outages.waitOut('kafka', () => bus.publish(DEAD_LETTERS, letters));
  for (const letter of letters.slice(0, LOGGED_A_BATCH)) logger.warn({ ...letter, of: letters.length }, 'Rejected.');
}
