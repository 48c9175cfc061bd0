import { HttpError } from '../../lib/http/errors.ts';

/** Both are 429, since an OTLP exporter sends again after that and not after a 408. */
const BUSY = new HttpError(429, 'Too much is waiting to be stored. Send this again shortly.');
const TOO_SLOW = new HttpError(429, 'This upload was the slowest while memory was short. Send it again shortly.');

/** An upload counts as moving each time this much more of it has come, so that a dribble is as good as a stall. */
const STRIDE_BYTES = 65_536;

/** One request's part of the gateway's memory. */
export interface Share {
  /** Counts more bytes, for which slower uploads may have to give way. Throws a 429 if there is no room. */
  take(bytes: number): void;
  /** Counts bytes that exist already. */
  add(bytes: number): void;
  /** The body is here, so the request now waits for Goldpan and not for its sender. */
  arrived(): void;
  release(): void;
}

interface Holder {
  bytes: number;
  cutOff(refusal: HttpError): void;
}

/**
 * Requests hold about `limit` bytes between them. None is refused for its own bytes, so one always gets through, and
 * none for those of a slower upload. Gives the way to open a share, whose `cutOff` must end its upload.
 */
export function createRequestMemory(limit: number): (cutOff: Holder['cutOff']) => Share {
  /** The one that has stood still the longest comes first. */
  const uploads = new Set<Holder>();
  let [total, arriving] = [0, 0];

  function endUpload(holder: Holder): void {
    if (uploads.delete(holder)) arriving -= holder.bytes;
  }

  function release(holder: Holder): void {
    endUpload(holder);
    total -= holder.bytes;
    holder.bytes = 0;
  }

  function makeRoom(holder: Holder): void {
    const waitingOfOthers = total - arriving - (uploads.has(holder) ? 0 : holder.bytes);
    if (waitingOfOthers >= limit) throw BUSY;
    for (const slowest of uploads) {
      if (total - holder.bytes < limit) return;
      if (slowest === holder) throw TOO_SLOW;
      if (slowest.bytes === 0) continue;
      release(slowest);
      slowest.cutOff(TOO_SLOW);
    }
  }

  return (cutOff) => {
    const holder: Holder = { bytes: 0, cutOff };
    uploads.add(holder);

    function add(bytes: number): void {
      holder.bytes += bytes;
      total += bytes;
      if (uploads.has(holder)) arriving += bytes;
    }

    return {
      add,
      take(bytes) {
        const strides = (size: number): number => Math.ceil(size / STRIDE_BYTES);
        if (strides(holder.bytes + bytes) > strides(holder.bytes) && uploads.delete(holder)) uploads.add(holder);
        makeRoom(holder);
        add(bytes);
      },
      arrived: () => endUpload(holder),
      release: () => release(holder),
    };
  };
}
