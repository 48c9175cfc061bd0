// A month of a made-up clinic's traffic, with failures of known kinds planted in it. One comes with a prompt version.

import { agent, tool, user } from '../../evals/demo/templates.ts';
import { groupBy } from '../../lib/domain/collections.ts';
import type { JsonObject } from '../../lib/domain/json.ts';
import { DAY_MS } from '../../lib/domain/time.ts';
import { pick, type Random, seeded } from '../support/random.ts';

export const START = Date.UTC(2025, 2, 3);
const DAYS = 30;
const PROMPT_CHANGE_DAY = 21;
export const CAME_WITH_PROMPT = 'slot';

const REQUESTS = {
  appointments: ['I need to see a doctor next week.', 'Can I move my check-up to the morning?'],
  prescriptions: ['Please renew my inhaler.', 'Is my prescription ready to collect?'],
  billing: ['Why was I charged twice?', 'Send me the invoice for my last visit.'],
  results: ['Are my blood results back?', 'What does my scan report say?'],
};
const TOPICS = Object.keys(REQUESTS) as (keyof typeof REQUESTS)[];
const DRUGS = 'aspirin,folic acid,insulin,fish oil,codeine,zinc,cough syrup,warfarin,eye drops'.split(',');
const TOWNS = ['Leeds', 'York', 'Milton Keynes', 'Bath', 'Hull'];
const REACTIONS = ['I want to speak to a human.', 'All right, thank you.', 'This is useless!'];

interface Scene {
  readonly messages: JsonObject[];
  readonly [field: string]: unknown;
}

const fails = (name: string, result: unknown, random: Random): Scene => ({
  messages: [
    ...tool(name, {}, result),
    agent('I am sorry, that did not work.'),
    user(pick(REACTIONS, random)),
    agent('I understand.'),
  ],
});

/** Most strike in any topic, and a complaint follows two in three of the tools' errors. */
const PLANTED: Record<string, (random: Random) => Scene> = {
  missing: (random) => fails('get_record', { error: `HTTP 404 from /records/${random(1e6)}` }, random),
  overloaded: (random) => fails('get_record', { error: `HTTP 503 from /records/${random(1e6)}` }, random),
  unknown: (random) =>
    fails('find_patient', { error: `Patient 'pt-${random(1e5)}' not found in ${pick(TOWNS, random)}` }, random),
  slow: (random) => fails('find_patient', { error: `Search timed out after ${random(9000)} ms` }, random),
  stock: (random) => fails('order_medicine', { error: `no stock of ${pick(DRUGS, random)} at this branch` }, random),
  slot: (random) =>
    fails('book_visit', { error: { code: 'bad_time', message: `"${random(12)}pm" is not a time` } }, random),
  crash: (random) => ({ messages: [], error: { message: `Context of ${130_000 + random(9000)} tokens is too long` } }),
  silent: () => ({
    topic: 'billing',
    outcome: 'failure',
    messages: [...tool('update_invoice', {}, { status: 'ok' }), agent('I have changed your invoice.')],
  }),
};

/** Each trace's id begins with its kind, which is `sound` for one that did not fail. Volume doubles over the month. */
export function* plantedMonth(seed: number, traces: number, eachKind = 0.025): Generator<JsonObject> {
  const random = seeded(seed);
  const kinds = Object.keys(PLANTED);
  for (let i = 0; i < traces; i++) {
    const day = DAYS * (Math.sqrt(1 + (3 * i) / traces) - 1);
    const isLate = day >= PROMPT_CHANGE_DAY;
    const drawn = kinds[Math.floor(random(1e6) / 1e6 / eachKind)] ?? 'sound';
    const kind = drawn === CAME_WITH_PROMPT && !isLate ? 'sound' : drawn;
    const { messages, ...fields } = PLANTED[kind]?.(random) ?? { messages: [agent('Certainly, that is all in hand.')] };
    const topic = (fields as { topic?: 'billing' }).topic ?? pick(TOPICS, random);
    yield {
      trace_id: `${kind}-${i}`,
      timestamp: Math.round(START + day * DAY_MS),
      agent: 'clinic',
      user_id: `member-${random(traces)}`,
      model: pick(['small', 'large'], random),
      prompt_version: isLate ? 'v8' : 'v7',
      topic,
      ...fields,
      messages: [user(pick(REQUESTS[topic], random)), ...messages],
    };
  }
}

export interface Recovery {
  readonly kind: string;
  /** The pattern that has most of its traces. */
  readonly pattern_id: string;
  /** The share of the kind's traces that are in that pattern, and of the pattern's that are of that kind. */
  readonly whole: number;
  readonly pure: number;
}

const kindOf = ({ trace_id }: { trace_id: string }): string => trace_id.split('-')[0] ?? '';

/** A planted trace that was not kept counts against its kind. */
export function recovery(
  sent: Iterable<JsonObject>,
  candidates: { trace_id: string; pattern_id: string }[],
): Recovery[] {
  const planted = new Map<string, number>();
  for (const { trace_id } of sent) {
    const kind = kindOf({ trace_id: String(trace_id) });
    planted.set(kind, (planted.get(kind) ?? 0) + 1);
  }
  const patterns = [...groupBy(candidates, (one) => one.pattern_id)].filter(([id]) => id !== '');
  return Object.keys(PLANTED).map((kind) => {
    const scored = patterns.map(([pattern_id, members]) => {
      const found = members.filter((one) => kindOf(one) === kind).length;
      return { kind, pattern_id, whole: found / (planted.get(kind) ?? 1), pure: found / members.length };
    });
    return scored.reduce((best, one) => (one.whole > best.whole ? one : best), {
      kind,
      pattern_id: '',
      whole: 0,
      pure: 0,
    });
  });
}
