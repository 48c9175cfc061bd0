// OTLP requests in the JSON encoding, written by hand.
import { hash } from 'node:crypto';
import { messageType } from '../../lib/formats/spans/protobuf.ts';
import { words } from './traces.ts';

export const traceId = (name) => hash('md5', `trace ${name}`);
export const spanId = (name) => hash('md5', `span ${name}`).slice(0, 16);

export function anyValue(value) {
  if (typeof value === 'string') return { stringValue: value };
  if (typeof value === 'boolean') return { boolValue: value };
  if (typeof value === 'number') return Number.isInteger(value) ? { intValue: `${value}` } : { doubleValue: value };
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  return { kvlistValue: { values: keyValues(value) } };
}

export const keyValues = (fields) => Object.entries(fields).map(([key, value]) => ({ key, value: anyValue(value) }));

/** `at` is in seconds after 09:30 on 1 December 2026. */
export const nanoseconds = (at) => `${Date.UTC(2026, 11, 1, 9, 30) + at * 1000}000000`;

export function span(trace, name, { parent, at = 0, lasts = 0.5, attributes = {}, events = [], error } = {}) {
  return {
    traceId: traceId(trace),
    spanId: spanId(name),
    parentSpanId: parent ? spanId(parent) : '',
    name,
    startTimeUnixNano: nanoseconds(at),
    endTimeUnixNano: nanoseconds(at + lasts),
    attributes: keyValues(attributes),
    events: events.map(([event, fields]) => ({
      name: event,
      timeUnixNano: nanoseconds(at),
      attributes: keyValues(fields),
    })),
    status: error === undefined ? {} : { code: 2, message: error },
  };
}

const resource = { attributes: keyValues({ 'service.name': 'shop' }) };

export const tracesRequest = (spans) => ({ resourceSpans: [{ resource, scopeSpans: [{ spans }] }] });

export function protobufRequest(spans) {
  const type = messageType('otlp', 'TracesRequest');
  const ids = (one) => ['traceId', 'spanId', 'parentSpanId'].map((name) => [name, Buffer.from(one[name], 'hex')]);
  const request = tracesRequest(spans.map((one) => ({ ...one, ...Object.fromEntries(ids(one)) })));
  return Buffer.from(type.encode(type.fromObject(request)).finish());
}

export const logsRequest = (logRecords) => ({ resourceLogs: [{ resource, scopeLogs: [{ logRecords }] }] });

export const said = (role, content) => ({ role, parts: [{ type: 'text', content }] });

export const chat = (input, output) => ({
  'gen_ai.operation.name': 'chat',
  'gen_ai.request.model': 'model-1',
  'gen_ai.input.messages': JSON.stringify(input),
  'gen_ai.output.messages': JSON.stringify(output),
});

/** A root span and one call to a model. */
export function agentRun(trace, attributes = {}, question = words(trace)) {
  return [
    span(trace, 'request', { lasts: 3, attributes }),
    span(trace, 'chat', {
      parent: 'request',
      at: 1,
      attributes: chat([said('user', question)], [said('assistant', 'Done.')]),
    }),
  ];
}
