import { pathToFileURL } from 'node:url';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../../lib/domain/errors.ts';
import { asExactText, parseWithBigInts } from '../../../lib/domain/long-integers.ts';
import type { FromWorker, ToWorker } from './thread.ts';

const port = parentPort as MessagePort;
const send = (message: FromWorker): void => port.postMessage(message);

async function load(path: string): Promise<Record<string, unknown>> {
  if (path.endsWith('.mjs')) return import(pathToFileURL(path).href);
  const { createJiti } = await import('jiti');
  return createJiti(path).import(path);
}

const loaded = await load(workerData as string);
const toolCalls = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
let lastToolId = 0;

/** A reply may list a call whose arguments hold a `BigInt`. */
const replyJson = (reply: unknown): string =>
  JSON.stringify(reply ?? null, (_key, value) => (typeof value === 'bigint' ? String(value) : value));

async function call(id: number, name: string, input: unknown): Promise<void> {
  const callTool = (tool: string, given: unknown = {}): Promise<unknown> =>
    new Promise((resolve, reject) => {
      toolCalls.set(++lastToolId, { resolve, reject });
      send({ type: 'tool_call', id, toolId: lastToolId, name: String(tool), given: asExactText(given) });
    });
  try {
    const exported = loaded[name];
    if (typeof exported !== 'function') throw new Error(`it exports no function named ${name}`);
    send({ type: 'returned', id, json: replyJson(await exported(input, { callTool })) });
  } catch (error) {
    send({ type: 'threw', id, message: messageOf(error) });
  }
}

function receive(message: ToWorker): void {
  if (message.type === 'call') return void call(message.id, message.name, message.input);
  const waiting = toolCalls.get(message.toolId);
  toolCalls.delete(message.toolId);
  if (message.refusal) waiting?.reject(new Error(message.refusal));
  else waiting?.resolve(message.result);
}

port.on('message', (batch: string) => (parseWithBigInts(batch) as ToWorker[]).forEach(receive));

const describe = (value: unknown): string | boolean => (typeof value === 'boolean' ? value : typeof value);
const names = ['default', 'usesGoldpanMocks'];
send({ type: 'loaded', exports: Object.fromEntries(names.map((name) => [name, describe(loaded[name])])) });
