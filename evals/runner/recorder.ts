import type { ResultRecord } from '../../lib/domain/run.ts';
import { createRisingClock } from '../../lib/domain/time.ts';
import type { Destination } from './destination.ts';

/** Often enough that a kill loses little, and seldom enough that ClickHouse gets few parts. */
const WRITE_EVERY_MS = 300;

interface Recorder {
  /** Throws if an earlier write has failed, so that a run does not go on paying for trials that it cannot keep. */
  add(record: ResultRecord): void;
  /** Resolves once all that was added is durable. */
  flush(): Promise<void>;
}

export function createRecorder({ write }: Destination): Recorder {
  const waiting: ResultRecord[] = [];
  let writing: Promise<void> = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;
  let failure: unknown;

  function flush(): Promise<void> {
    clearTimeout(timer);
    timer = undefined;
    writing = writing.then(async () => {
      if (waiting.length > 0) await write(waiting.splice(0));
    });
    writing.catch((error: unknown) => {
      failure = error;
    });
    return writing;
  }

  return {
    add(record) {
      if (failure) throw failure;
      waiting.push(record);
      timer ??= setTimeout(flush, WRITE_EVERY_MS);
    },
    flush,
  };
}

export const nextRevision = createRisingClock();
