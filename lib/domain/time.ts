export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

const YEAR_FIRST =
  /^(\d{4})[-/.]?(\d{1,2})[-/.]?(\d{1,2})(?:[T\s]+(\d{1,2}):?(\d{2})(?::?(\d{2})(?:[.,](\d+))?)?\s*(?:Z|UTC|GMT)?\s*(?:([+-])(\d{2}):?(\d{2})?)?(?:\s*UTC|(?<=Z|[+-]\d\d:\d\d)\[[\w/+-]+\])?)?$/i;
const NAMED_MONTH = /^(?=.*\b\d{4}\b)(?=.*\b\d{1,2}\b).*\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b/i;
/** `Date.parse` would carry these into the next month. */
const NO_SUCH_DAY = /feb\w*\W+3[01]\b|\b3[01]\W+feb|(?:apr|jun|sep|nov)\w*\W+31\b|\b31\W+(?:apr|jun|sep|nov)/i;
const NAMED_ZONE = /\b(?:UTC?|GMT|[ECMP][SD]T)\b|\dZ$|\s[+-]\d{2}:?\d{2}$/i;
const EPOCH = /^\d{9,19}(?:\.\d+)?$/;

const EARLIEST = Date.UTC(1973, 2, 4);
const LATEST = Date.UTC(2200, 0, 1);

/** Between those two dates, seconds, milliseconds, microseconds and nanoseconds do not overlap. */
function fromEpoch(value: number): number {
  if (value < 1e11) return Math.round(value * 1000);
  if (value < 1e14) return Math.floor(value);
  return Math.floor(Math.round(value < 1e17 ? value : value / 1e3) / 1e3);
}

function fromYearFirst(match: RegExpExecArray): number {
  const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0] = match.slice(1, 7).map((n) => Number(n ?? 0));
  const midnight = new Date(Date.UTC(year, month - 1, day));
  if (midnight.getUTCMonth() !== month - 1 || hour > 24 || minute > 59 || second > 60) return Number.NaN;
  const milliseconds = Number((match[7] ?? '').padEnd(3, '0').slice(0, 3));
  const offset = (match[8] === '-' ? -1 : 1) * (Number(match[9] ?? 0) * 60 + Number(match[10] ?? 0));
  return midnight.getTime() + ((hour * 60 + minute - offset) * 60 + second) * 1000 + milliseconds;
}

function fromText(text: string): number {
  if (text.length > 80) return Number.NaN;
  if (EPOCH.test(text)) return fromEpoch(Number(text));
  const yearFirst = YEAR_FIRST.exec(text);
  if (yearFirst) return fromYearFirst(yearFirst);
  if (!NAMED_MONTH.test(text) || NO_SUCH_DAY.test(text)) return Number.NaN;
  return Date.parse(NAMED_ZONE.test(text) ? text : `${text} UTC`);
}

/**
 * Epoch milliseconds of an ISO, epoch or spelt-out time. A time without a zone is UTC, so the host's zone never
 * changes a result. `01/02/2026` could be either month, and is not read.
 */
export function parseTime(value: string | number): number | undefined {
  const time = typeof value === 'number' ? fromEpoch(value) : fromText(value.trim());
  return time >= EARLIEST && time < LATEST ? time : undefined;
}

/** Gives epoch microseconds that never repeat, and so keep the order of the calls. */
export function createRisingClock(): () => number {
  let last = 0;
  return () => {
    last = Math.max(last + 1, Date.now() * 1000);
    return last;
  };
}
