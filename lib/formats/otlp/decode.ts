import type { JsonObject } from '../../domain/json.ts';
import { MAX_VALUES } from '../../domain/limits.ts';
import { type Rejection, reject } from '../../domain/reasons.ts';
import { TOO_MANY_VALUES } from '../files/json.ts';
import { decodeOtlp, readerOf } from '../spans/protobuf.ts';

/** An export request in protobuf. `message` names its type in otlp.proto. */
export function decodeProtobuf(body: Uint8Array, message: string): { fields: JsonObject } | Rejection {
  const reader = readerOf(body);
  const readTag = reader.tag;
  let values = 0;
  reader.tag = () => {
    if (++values > MAX_VALUES) throw new RangeError(TOO_MANY_VALUES.detail);
    return readTag.call(reader);
  };
  try {
    return { fields: decodeOtlp(message, reader) };
  } catch {
    if (values > MAX_VALUES) return TOO_MANY_VALUES;
    return reject('undecodable', 'the body is not an OTLP request in protobuf');
  }
}
