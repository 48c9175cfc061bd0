import { DAY_MS } from '../../lib/domain/time.ts';
import { type BenchMessage, type BenchTrace, smallTraces } from '../support/traces.ts';

const AGENTS = ['airline', 'retail', 'bank'];
const TOOLS = ['find_order', 'issue_refund', 'cancel_booking', 'change_address', 'hand_over'];
const ERRORS = ['the record is locked', 'no such customer', 'the gateway timed out', 'a field is missing'];
const TOPICS = 40;
const DAYS = 90;
const START = Date.UTC(2026, 0, 1);

/** Small, so that a large store fills quickly, but with a value for each filter, and with failures of several kinds. */
export function* pageTraces(count: number, seed: number): Generator<BenchTrace> {
  let index = 0;
  for (const trace of smallTraces(count, seed)) {
    const name = TOOLS[index % TOOLS.length] ?? '';
    const call = { id: 'call', type: 'function', function: { name, arguments: '{}' } };
    const toolUse: BenchMessage[] = [
      { role: 'assistant', content: null, tool_calls: [call] },
      {
        role: 'tool',
        tool_call_id: call.id,
        content: trace.outcome === 'failure' ? `Error: ${ERRORS[index % ERRORS.length]}` : 'ok',
      },
    ];
    const messages = trace.messages.toSpliced(1, 0, ...toolUse);
    const day = (index / count) * DAYS;
    const when = {
      timestamp: new Date(START + day * DAY_MS).toISOString(),
      prompt_version: `v${Math.floor(day / 30)}`,
    };
    yield { ...trace, ...when, agent: AGENTS[index % AGENTS.length], topic: `topic-${index % TOPICS}`, messages };
    index++;
  }
}
