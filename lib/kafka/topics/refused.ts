import { hash } from 'node:crypto';
import type { RejectedRecord } from '../../domain/reasons.ts';
import { REJECT_REASONS, type Rejection, reject } from '../../domain/reasons.ts';
import type { Topic } from '../topic.ts';

type Sent = Pick<RejectedRecord, 'rejection' | 'payload' | 'original'>;

/** A rejection that was made before Kafka, with the record that the archive is to keep in place of the message. */
export interface Refusal extends Rejection {
  readonly record: Omit<Sent, 'rejection'>;
}

export const isRefusal = (rejection: Rejection): rejection is Refusal => 'record' in rejection;

interface Fields {
  readonly reason: string;
  readonly detail: string;
  readonly payload: Buffer;
  readonly original: Buffer | null;
}

/**
 * The gateway and `ingest` have no store, so the sampler archives what they refused. Every message reads as a
 * rejection: its sender was told so, and another reader might find a sound record in it.
 */
export const REFUSED: Topic<never, Sent> = {
  name: 'traces.refused',
  schema: 'refused-record',
  key: () => null,
  toAvro: ({ rejection: { reason, detail }, payload, original = payload }): Fields => ({
    reason,
    detail,
    payload: Buffer.from(payload.buffer, payload.byteOffset, payload.length),
    original: original === payload ? null : hash('sha256', original, 'buffer'),
  }),
  fromAvro({ reason, detail, payload, original }: Fields): Refusal {
    const known = REJECT_REASONS.find((name) => name === reason) ?? 'invalid_record';
    return { ...reject(known, detail), record: { payload, original: original ?? payload } };
  },
};
