import type { Identity } from '../domain/identity.ts';
import type { Rejection } from '../domain/reasons.ts';

/** How values of one kind travel. `Sent` is for a topic whose writers need less than its readers get. */
export interface Topic<Value, Sent = Value> {
  /** Without the prefix: `traces.raw` is the topic `goldpan.traces.raw`. */
  readonly name: string;
  /** A file in schemas/avro, without its ending. A released file never changes: its next version is `NAME.2`. */
  readonly schema: string;
  /** Whether `fromAvro` gets every field that the writer's schema has. Otherwise it gets only those of `schema`. */
  readonly open?: boolean;
  /** Equal keys go to one partition, and so to one replica. After the filter, a key must be filtered too. */
  key(value: Sent): string | null;
  toAvro(value: Sent): object;
  /** `record` is sound Avro and nothing more is known of it. A throw counts as a rejection. */
  fromAvro(record: never): Value | Rejection;
  /** For a value that the archive already holds. A stage's rejection then keeps this, instead of the message. */
  traceKey?(value: Value, identity: Identity): string;
}
