import { expect, test } from 'vitest';
import { span } from '../../../support/otlp.ts';
import { SPANS, TOOL } from '../spans/samples/dialects.ts';
import { assembled, script, WEATHER } from '../spans/support.ts';

test.each(Object.keys(SPANS))('%s', (name) => {
  const trace = assembled([span('t', 'call', SPANS[name])]);
  expect(script(trace)).toEqual(WEATHER);
  expect(trace.messages[3].tool_call_id).toBe(trace.messages[2].tool_calls[0].id);
  expect(trace.tools).toEqual([{ type: 'function', function: TOOL }]);
  expect(trace.metadata).toEqual({ 'service.name': 'shop' });
});
