import { sumOf } from '../../lib/domain/collections.ts';
import { DAY_MS } from '../../lib/domain/time.ts';
import { type Declaration, TRACE_FIELDS } from '../../lib/privacy/fields.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { type FieldDay, fieldDays, fieldHits } from '../../lib/store/privacy/audits.ts';
import { DEFAULT_RECENT_DAYS } from './defaults.ts';

/** A field has stopped once a silence this long would happen by chance less than once in 100 times. */
const CHANCE = 0.01;

export interface FieldCoverage {
  readonly field: string;
  readonly candidates: number;
  readonly scanned: number;
  readonly hits: Readonly<Record<string, number>>;
  readonly first_seen: string;
  readonly last_hit: string | null;
}

export interface Coverage {
  readonly fields: readonly FieldCoverage[];
  /** First seen in the recent days, and not on the store's first day. */
  readonly new_fields: readonly string[];
  /** Still arriving, but no longer with the hits that they used to have: a format may have changed. */
  readonly stopped_fields: readonly string[];
  readonly harmless: readonly ({ readonly field: string } & Extract<Declaration, { treatment: 'harmless' }>)[];
}

const sum = (days: readonly FieldDay[], column: 'candidates' | 'scanned' | 'candidates_with_hits'): number =>
  sumOf(days, (day) => day[column]);

function hasStopped(days: readonly FieldDay[]): boolean {
  const silentFrom = days.findLastIndex((day) => day.candidates_with_hits > 0) + 1;
  const earlier = days.slice(0, silentFrom);
  const rate = sum(earlier, 'candidates_with_hits') / (sum(earlier, 'candidates') + 1);
  return (1 - rate) ** sum(days.slice(silentFrom), 'candidates') < CHANCE;
}

export async function privacyCoverage(
  database: Database,
  recentDays = DEFAULT_RECENT_DAYS,
  now = Date.now(),
): Promise<Coverage> {
  const history = new Map<string, FieldDay[]>();
  for (const day of await fieldDays(database)) history.set(day.field, [...(history.get(day.field) ?? []), day]);
  const hits = new Map<string, Record<string, number>>();
  for (const row of await fieldHits(database))
    hits.set(row.field, { ...hits.get(row.field), [row.category]: row.hits });

  const today = new Date(now).toISOString().slice(0, 10);
  const fields = [...new Set([...history.keys(), ...hits.keys()])].sort().map((field) => {
    const days = history.get(field) ?? [];
    return {
      field,
      candidates: sum(days, 'candidates'),
      scanned: sum(days, 'scanned'),
      hits: hits.get(field) ?? {},
      first_seen: days[0]?.day ?? '',
      last_hit: days.findLast((day) => day.candidates_with_hits > 0)?.day ?? null,
    };
  });
  const firstDay = fields.reduce(
    (first, { first_seen }) => (first_seen && first_seen < first ? first_seen : first),
    today,
  );
  const recentSince = new Date(now - recentDays * DAY_MS).toISOString().slice(0, 10);
  return {
    fields,
    new_fields: fields
      .filter(({ first_seen }) => first_seen > firstDay && first_seen > recentSince)
      .map(({ field }) => field),
    stopped_fields: [...history].filter(([, days]) => hasStopped(days)).map(([field]) => field),
    harmless: Object.entries(TRACE_FIELDS).flatMap(([field, declared]) =>
      declared.treatment === 'harmless' ? { field, ...declared } : [],
    ),
  };
}
