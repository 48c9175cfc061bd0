// The benchmark's traces as OTLP protobuf, in the GenAI conventions.
import { hash } from 'node:crypto';
import { messageType } from '../../lib/formats/spans/protobuf.ts';
import { inRequests, type Traffic } from '../support/send.ts';
import { type BenchMessage, type BenchTrace, benchTraces } from '../support/traces.ts';

export const ROOT_SPAN = 'invoke_agent';

const START = Date.UTC(2026, 11, 1) * 1e6;

function toParts({ role, content, tool_calls = [], tool_call_id }: BenchMessage): object {
  if (role === 'tool') return { role, parts: [{ type: 'tool_call_response', id: tool_call_id, response: content }] };
  const calls = tool_calls.map(({ id, function: called }) => ({ type: 'tool_call', id, ...called }));
  return { role, parts: [...(content ? [{ type: 'text', content }] : []), ...calls] };
}

const attributes = (fields: Record<string, string>): object[] =>
  Object.entries(fields).map(([key, stringValue]) => ({ key, value: { stringValue } }));

/** A span for each tool call, the last call to the model with the whole history, and a root span. */
function spansOf({ trace_id, messages }: BenchTrace, outcome: string): object[] {
  const id = (n: number): Buffer => hash('md5', `${trace_id} ${n}`, 'buffer').subarray(0, 8);
  const span = (n: number, name: string, fields: Record<string, string>): object => ({
    traceId: Buffer.from(trace_id, 'hex'),
    spanId: id(n),
    parentSpanId: n === 0 ? undefined : id(0),
    name,
    startTimeUnixNano: START + n * 1e6,
    endTimeUnixNano: START + 1e9,
    attributes: attributes({ 'gen_ai.operation.name': name, ...fields }),
  });
  const tools = messages
    .flatMap((message) => message.tool_calls ?? [])
    .map((call, i) =>
      span(i + 1, 'execute_tool', { 'gen_ai.tool.name': call.function.name, 'gen_ai.tool.call.id': call.id }),
    );
  const chat = span(tools.length + 1, 'chat', {
    'gen_ai.request.model': 'gpt-4o',
    'gen_ai.input.messages': JSON.stringify(messages.slice(0, -1).map(toParts)),
    'gen_ai.output.messages': JSON.stringify(messages.slice(-1).map(toParts)),
  });
  return [...tools, chat, span(0, ROOT_SPAN, { 'goldpan.outcome': outcome })];
}

export interface OtlpTraffic extends Traffic {
  readonly traces: number;
  readonly spans: number;
  readonly failures: number;
}

/** Every tenth trace is a failure. */
export function makeRequests(traces: number, seed: number): OtlpTraffic {
  const resource = { attributes: attributes({ 'service.name': 'support' }) };
  const bodies: Uint8Array[] = [];
  let [made, spans] = [0, 0];
  for (const group of inRequests(benchTraces(traces, seed))) {
    const own = group.flatMap((trace) => spansOf(trace, made++ % 10 === 0 ? 'failure' : 'success'));
    const request = { resourceSpans: [{ resource, scopeSpans: [{ spans: own }] }] };
    bodies.push(messageType('otlp', 'TracesRequest').encode(request).finish());
    spans += own.length;
  }
  return {
    path: '/v1/traces',
    type: 'application/x-protobuf',
    bodies,
    traces,
    spans,
    failures: Math.ceil(traces / 10),
  };
}
