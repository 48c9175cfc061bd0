// Public requests and chats whose subjects people labelled.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { userTurns } from '../../lib/domain/conversation.ts';
import type { Message } from '../../lib/domain/trace.ts';
import { goldpan, type Measured } from '../support/commands.ts';
import { parseLines, readRows } from '../support/data.ts';

export interface Labelled {
  readonly topic: string;
  readonly messages: Message[];
}

export const banking77 = (): Labelled[] =>
  readRows<{ text: string; intent: string }>('similarity/banking77-queries').map(({ text, intent }) => ({
    topic: intent,
    messages: [{ role: 'user', content: text }],
  }));

export const star = (): Labelled[] => readRows<Labelled>('chats/star-traces');

export const saidIn = ({ messages }: Labelled): string => userTurns(messages).join(' ');

/** Stores the conversations without their labels, and times `goldpan discover` on them. */
export async function discoverIn(
  folder: string,
  set: readonly Labelled[],
  args: readonly string[] = [],
): Promise<Measured & { topics: string[] }> {
  const run = (...words: string[]): Promise<Measured> => goldpan(words, { cwd: folder });
  const traces = set.map(({ messages }, index) => ({ trace_id: `t${index}`, outcome: 'failure', messages }));
  writeFileSync(join(folder, 'traces.jsonl'), traces.map((trace) => JSON.stringify(trace)).join('\n'));
  await run('ingest', 'traces.jsonl');
  const measured = await run('discover', '--json', ...args);
  const { output } = await run('sql', 'SELECT trace_id, found_topic FROM candidates');
  const found = new Map(parseLines<Record<string, string>>(output).map((row) => [row.trace_id, row.found_topic]));
  return { ...measured, topics: traces.map(({ trace_id }) => found.get(trace_id) ?? '') };
}
