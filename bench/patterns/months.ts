// Simulated months of traffic, written straight into the tables that trends and links are counted from.
import { listPatterns, type Pattern } from '../../insights/patterns/index.ts';
import { DAY_MS } from '../../lib/domain/time.ts';
import { type Database, insertRows } from '../../lib/store/connection/database.ts';
import { pick, seeded } from '../support/random.ts';
import { START } from './planted.ts';

export interface Month {
  readonly seed: number;
  readonly traces?: number;
  readonly days?: number;
  readonly users?: number;
  /** How many times as common the first pattern is in the last third, under the prompt version `v8`. */
  readonly rise?: number;
}

const PATTERNS = 15;
const BURSTS = 3;

/**
 * Unless `rise` is given, nothing changes but what must raise no alarm. Volume triples and falls at weekends, one
 * pattern is three times as common at weekends, and every third is sampled at a quarter. Prompt and model change, some
 * users send far more than others, and three users each repeat one failure 20 to 80 times within an hour.
 */
function* monthRows({ seed, traces = 4000, days = 30, users = traces, rise = 1 }: Month) {
  const random = seeded(seed);
  const uniform = (): number => random(1e9) / 1e9;
  const facts = (day: number, user: string, pattern: number, kept = 1) => ({
    timestamp: new Date(START + day * DAY_MS).toISOString(),
    user_key: user,
    agent: 'clinic',
    model: uniform() < day / days ? 'large' : 'small',
    prompt_version: `v${6 + Math.min(2, Math.floor((3 * day) / days))}`,
    inclusion_probability: kept,
    pattern,
  });
  for (let made = 0; made < traces; ) {
    const day = (days * (Math.sqrt(1 + 8 * uniform()) - 1)) / 2;
    const isWeekend = day % 7 >= 5;
    if (isWeekend && uniform() < 0.6) continue;
    made++;
    let left = uniform();
    const pattern = Array.from({ length: PATTERNS }).findIndex((_, i) => {
      const factor = i === 0 && day >= (2 * days) / 3 ? rise : i === 1 && isWeekend ? 3 : 1;
      left -= (factor * 0.03) / (i + 1);
      return left < 0;
    });
    const kept = pattern % 3 === 2 ? 0.25 : 1;
    yield facts(day, `user ${Math.floor(users * uniform() ** 3)}`, uniform() < kept ? pattern : -1, kept);
  }
  for (let burst = 0; burst < BURSTS; burst++) {
    const [day, pattern] = [uniform() * days, pick([0, 1, 3, 4, 9, PATTERNS], random)];
    for (let left = 20 + random(60); left > 0; left--) yield facts(day + uniform() / 24, `burst ${burst}`, pattern);
  }
}

/** Replaces all traces in the store. Gives the patterns that have a trend or a link. */
export async function raisedIn(database: Database, month: Month): Promise<Pattern[]> {
  const rows = [...monthRows(month)].map((row, i) => ({ ...row, trace_key: `${month.seed} ${i}` }));
  const traces = rows.map(({ pattern, ...row }) => ({ ...row, sampled: pattern >= 0, arrived_at: row.timestamp }));
  const members = rows.flatMap(({ trace_key, pattern }) =>
    pattern < 0 ? [] : { trace_key, pattern_id: `p-${pattern}` },
  );
  for (const [table, content] of Object.entries({ 'goldpan.traces': traces, 'goldpan.pattern_members': members })) {
    await database.command(`TRUNCATE TABLE ${table}`);
    await insertRows(database, table, content);
  }
  const { patterns } = await listPatterns({ database });
  return patterns.filter(({ trend, linked_to }) => trend !== 'steady' || linked_to.length > 0);
}
