// What each thread of the pool runs.
import { pathToFileURL } from 'node:url';
import { deserialize, serialize } from 'node:v8';
import { move, transferableSymbol, valueSymbol } from 'piscina';
import { type Call, TASKS } from './pool.ts';

export default async function run({ module, name, input }: Call): Promise<unknown> {
  if (!TASKS.has(`${module} ${name}`)) await import(pathToFileURL(module).href);
  const work = TASKS.get(`${module} ${name}`);
  if (!work) throw new Error(`${module} defines no task ${name}.`);
  const output = serialize(work(deserialize(input) as never));
  return move({ [transferableSymbol]: [output.buffer], [valueSymbol]: output } as never);
}
