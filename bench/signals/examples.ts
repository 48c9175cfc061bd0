// Short model-written conversations. A file that ends in `-failed` holds plain failures, and one in `-sound` holds
// runs that only look like them. An empty line separates two examples, and each starts with `# signal`.
import { readdirSync, readFileSync } from 'node:fs';
import type { Message, TraceRecord } from '../../lib/domain/trace.ts';

const ROLES: Record<string, string> = { S: 'system', U: 'user', A: 'assistant', T: 'tool' };
const LINE = /^([SUATC]:|[+=]) ?(.*)$/s;

/**
 * `S:`, `U:`, `A:` and `T:` start a message of the system, the user, the agent or a tool, and `C: name arguments` a
 * call. `+` adds JSON fields to the last message, and `=` to the trace. `⏎` is a line break.
 */
export function traceFrom(lines: readonly string[]): TraceRecord {
  const messages: Message[] = [];
  const trace: TraceRecord = { trace_id: 'example', messages };
  for (const line of lines) {
    const [, mark = '', text = ''] = LINE.exec(line.replaceAll('⏎', '\n')) ?? [];
    const role = ROLES[mark.charAt(0)];
    if (role) messages.push({ role, content: text });
    else if (mark === '+') Object.assign(messages.at(-1) ?? {}, JSON.parse(text));
    else if (mark === '=') Object.assign(trace, JSON.parse(text));
    else if (mark === 'C:') {
      const [name = '', ...rest] = text.split(' ');
      const call = { type: 'function', function: { name, arguments: rest.join(' ') } };
      messages.push({ role: 'assistant', content: null, tool_calls: [call] });
    } else throw new Error(`This is no line of an example: ${line}`);
  }
  return trace;
}

export interface Example {
  /** The signal that it shows, or looks as if it showed. */
  readonly signal: string;
  readonly isFailure: boolean;
  /** Every second example. In `blind`, the misses among these were never listed, so keep it that way. */
  readonly isHeldOut: boolean;
  readonly text: string;
  readonly trace: TraceRecord;
}

/** `examples` were written with the signals, and are their tests. `blind` was written without sight of them. */
export function readExamples(set: 'examples' | 'blind' = 'examples'): Example[] {
  const folder = new URL(`${set}/`, import.meta.url);
  return readdirSync(folder).flatMap((file) =>
    readFileSync(new URL(file, folder), 'utf8')
      .trim()
      .split('\n\n')
      .map((text, index) => {
        const [title = '', ...lines] = text.split('\n');
        const isFailure = file.endsWith('-failed.txt');
        return { signal: title.slice(2), isFailure, isHeldOut: index % 2 === 1, text, trace: traceFrom(lines) };
      }),
  );
}
