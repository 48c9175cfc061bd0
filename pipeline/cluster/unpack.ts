// Reads what came over Kafka for the archive, as the gateway does in one process. This runs on the workers.
import type { Part, SealedPart, UnreadPart } from '../../lib/domain/flow.ts';
import { type Rejection, reject } from '../../lib/domain/stage.ts';
import { createDropList, type DropList, NO_DROP_LIST } from '../../lib/formats/files/drop-list.ts';
import { parseJson } from '../../lib/formats/files/json.ts';
import { partsOfSpans } from '../../lib/formats/files/parts.ts';
import { toRecord } from '../../lib/formats/files/record.ts';
import { readSpansPart } from '../../lib/formats/spans/payload.ts';
import { createPartSealer, type ReadSettings, type Sealing } from '../../lib/store/archive/parts.ts';
import { defineBatchTask } from '../../lib/workers/pool.ts';

const NOT_SPANS = reject('undecodable', 'the message does not hold the spans of a trace');

/** A record may have passed no gateway, or one with another config, so the store's drop list applies here too. */
export function readPart({ holds, payload }: UnreadPart, dropList: DropList = NO_DROP_LIST): Part | Rejection {
  if (holds === 'record') {
    const json = parseJson(payload);
    if (json.kind === 'reject') return json;
    const value = dropList.fromValue(json.value);
    return toRecord(value, value === json.value ? payload : Buffer.from(JSON.stringify(value)));
  }
  try {
    const part = readSpansPart(payload);
    if (part.trace_id === '') return NOT_SPANS;
    return dropList === NO_DROP_LIST ? part : (partsOfSpans(part.spans, dropList)[0] ?? part);
  } catch {
    return NOT_SPANS;
  }
}

function readAndSeal(
  parts: readonly UnreadPart[],
  settings: ReadSettings & { sealing: Sealing },
): (SealedPart | Rejection)[] {
  const [dropList, seal] = [createDropList(settings.drop), createPartSealer(settings.sealing)];
  return parts.map((unread) => {
    const part = readPart(unread, dropList);
    return part.kind === 'reject' ? part : seal(part);
  });
}

export const sealOnWorkers = defineBatchTask(import.meta.url, readAndSeal, ({ payload }) => payload.length);
