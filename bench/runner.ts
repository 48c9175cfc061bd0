import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fastify } from 'fastify';
import { stringify } from 'yaml';
import type { Benchmark } from './support/benchmark.ts';
import { goldpan } from './support/commands.ts';
import { installPromptfoo, PROMPTFOO_VERSION } from './support/promptfoo.ts';
import { figure, printTable } from './support/report.ts';
import { median, type Timed } from './support/timing.ts';

const [TRIALS, RUNS] = [5, 3];
const PROMPTFOO = `promptfoo ${PROMPTFOO_VERSION}`;

function writeInputs(folder: string, cases: number, seed: number): void {
  const orders = Array.from({ length: cases }, (_, i) => String(40_000 + seed + i));
  const ask = (order: string): string => `My parcel has not come. Where is order ${order}, and when will it arrive?`;
  mkdirSync(join(folder, 'cases'));
  for (const [id, order] of orders.map((order, i) => [`case-${i}`, order] as const)) {
    const input = { messages: [{ role: 'user', content: ask(order) }] };
    const assertions = [{ kind: 'contains_all', values: [order] }];
    writeFileSync(join(folder, 'cases', `${id}.yaml`), stringify({ id, input, assertions }));
  }
  writeFileSync(join(folder, 'echo.mjs'), 'export default ({ messages }) => messages.at(-1).content;');
  const tests = orders.map((order) => ({ vars: { text: ask(order) }, assert: [{ type: 'icontains', value: order }] }));
  writeFileSync(join(folder, 'promptfooconfig.yaml'), stringify({ prompts: ['{{text}}'], providers: ['echo'], tests }));
}

/** Either side exits with 0 only if every trial passed. */
export const benchmark: Benchmark = async ({ folder, seed, sized, report }) => {
  const promptfoo = await installPromptfoo();
  const cases = sized(1000);
  writeInputs(folder, cases, seed);

  let stores = 0;
  const newStore = (): string => join(folder, `store-${stores++}`);
  const timeOf = async (once: () => Promise<Timed<object>>): Promise<number> => (await median(RUNS, once)).seconds;
  const run = `run --cases cases --trials ${TRIALS} --system-version bench`.split(' ');
  const timeGoldpan = (...target: string[]): Promise<number> =>
    timeOf(() => goldpan([...run, '--data', newStore(), ...target], { cwd: folder }));

  const evaluate = `eval --repeat ${TRIALS} --max-concurrency 8 --no-cache --no-table --no-progress-bar`.split(' ');
  const theirs = await timeOf(() => promptfoo(evaluate, { cwd: folder, store: newStore() }));
  const ours = await timeGoldpan('--module', 'echo.mjs');
  const server = fastify().post<{ Body: { messages: { content: string }[] } }>('/v1/chat/completions', ({ body }) => ({
    choices: [{ message: { role: 'assistant', content: body.messages.at(-1)?.content } }],
  }));
  const baseUrl = `${await server.listen({ host: '127.0.0.1', port: 0 })}/v1`;
  const overHttp = await timeGoldpan('--base-url', baseUrl, '--model', 'echo').finally(() => server.close());

  const times = {
    [`${PROMPTFOO}, echo provider`]: theirs,
    'Goldpan, echo module': ours,
    'Goldpan, echo server': overHttp,
  };
  printTable(
    ['', 'Seconds', 'Times as fast'],
    Object.entries(times).map(([name, seconds]) => [name, seconds, theirs / seconds]),
  );
  report({
    work: `${figure(cases * TRIALS)} trials, stored`,
    peer: `${PROMPTFOO}, ${figure(theirs)} s`,
    goldpan: `${figure(ours)} s`,
    value: theirs / ours,
    unit: 'times as fast',
    target: { atLeast: 5 },
    method:
      `${figure(cases)} cases with one assertion each run ${TRIALS} times, into a new store. The peer uses its echo provider ` +
      `and Goldpan an echo module; against an echo server Goldpan takes ${figure(overHttp)} s. Whole commands, median of ${RUNS}.`,
  });
};
