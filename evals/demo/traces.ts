import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import type { JsonObject } from '../../lib/domain/json.ts';
import { packagePath } from '../../lib/domain/package.ts';
import { DAY_MS } from '../../lib/domain/time.ts';
import type { Source } from '../../lib/formats/files/sources.ts';
import { TEMPLATES, type TraceTemplate, type Variables } from './templates.ts';

export const DEMO_PROMPT = packagePath('data/demo/prompt.md');

const GIVEN_NAMES = ['Ines', 'Tomasz', 'Priya', 'Kwame', 'Hannah', 'Mateo', 'Yuki', 'Farida'];
const FAMILY_NAMES = ['Okafor', 'Lindqvist', 'Moreau', 'Tanaka', 'Petrov', 'Castillo', 'Haddad'];
const STREETS = ['Alder Road', 'Quarry Lane', 'Harbour Street', 'Mill Avenue'];
const PRODUCTS = ['pannier rack', 'gravel saddle', 'front light', 'disc brake set', 'floor pump', 'child seat'];
const WEIGHTED_TEMPLATES = TEMPLATES.flatMap((template) => Array.from({ length: template.weight }, () => template));

/** Three weeks. */
const TRACES = 1008;
/** After two weeks the demo's reviewer was last at work, and someone shortened the prompt. */
export const REVIEWED_TRACES = 672;
const SPACING_MS = 30 * 60_000;

const draw = (index: number, what: string): number => Number.parseInt(hash('sha1', `${what}${index}`).slice(0, 8), 16);
const pick = <Item>(items: readonly Item[], index: number, what: string): Item =>
  items[draw(index, what) % items.length] as Item;

function variablesOf(index: number, time: number): Variables {
  const name = `${pick(GIVEN_NAMES, index, 'given')} ${pick(FAMILY_NAMES, index, 'family')}`;
  const order = 40_000 + (draw(index, 'order') % 50_000);
  return {
    customer: {
      id: `customer-${1000 + index}`,
      name,
      email: `${name.toLowerCase().replace(' ', '.')}${index}@example.com`,
      phone: `+1 202-555-01${String(index % 100).padStart(2, '0')}`,
      street: `${1 + (index % 180)} ${pick(STREETS, index, 'street')}`,
    },
    product: pick(PRODUCTS, index, 'product'),
    price: 19.5 + (draw(index, 'price') % 120),
    order: String(order),
    otherOrder: String(order + 17),
    visitDate: new Date(time + (2 + (index % 5)) * DAY_MS),
    isRecent: index >= REVIEWED_TRACES,
    say: (...wordings) => pick(wordings, index, 'wording'),
  };
}

/** Undefined for a trace that is not the demo's. */
export function templateOf(traceId: string): TraceTemplate | undefined {
  const [, index] = /^demo-(\d+)$/.exec(traceId) ?? [];
  return index === undefined ? undefined : pick(WEIGHTED_TEMPLATES, Number(index), 'scene');
}

/** The same traces on every run, dated over the days before today. */
function* demoRecords(traces: number): Generator<JsonObject> {
  const prompt = readFileSync(DEMO_PROMPT, 'utf8');
  const shortened = prompt.replace(/^- Give tools a day .*\n/m, '');
  const start = Math.floor(Date.now() / DAY_MS) * DAY_MS - TRACES * SPACING_MS;
  for (let index = 0; index < traces; index++) {
    const trace_id = `demo-${index}`;
    const template = templateOf(trace_id) as TraceTemplate;
    const timestamp = start + index * SPACING_MS;
    const variables = variablesOf(index, timestamp);
    const { messages, ...fields } = template.render(variables);
    yield {
      trace_id,
      timestamp,
      agent: 'bike-shop',
      user_id: variables.customer.id,
      model: 'demo-model',
      prompt_version: variables.isRecent ? 'v8' : 'v7',
      ...fields,
      messages: [{ role: 'system', content: variables.isRecent ? shortened : prompt }, ...messages],
    };
    if (template.complaint) yield { kind: 'feedback', trace_id, rating: 'negative', comment: template.complaint };
  }
}

export function demoSource(traces: number = TRACES): Source {
  const lines = Buffer.from([...demoRecords(traces)].map((record) => JSON.stringify(record)).join('\n'));
  return { name: 'demo', size: lines.length, open: () => Readable.from(lines) };
}
