import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseAssertions } from '../../evals/assertions/kinds.ts';
import {
  needsTool,
  suggestionsFor,
  TEMPLATE_NAMES,
  TEMPLATES,
  toAssertion,
  toRow,
} from '../../web/client/builder/form.ts';
import { comparableSegments } from '../../web/client/runs/scores.ts';

const SEEDED = { seed: 8, numRuns: 300 };

test.for(TEMPLATE_NAMES)('the template %s builds an assertion that the gate accepts, and reads it back', (template) => {
  const text =
    template === 'other' ? '{"kind": "latency", "max_ms": 900}' : TEMPLATES[template].isJson ? '{"id": 7}' : 'one\ntwo';
  const assertion = toAssertion({ template, tool: needsTool(template) ? 'refund' : undefined, text });
  expect(parseAssertions({ assertions: [assertion], expected: {} })).toHaveLength(1);
  expect(toRow(assertion).template).toBe(template);
});

test('the form gives back any assertion unchanged', () => {
  const fields = ['tool', 'values', 'ids', 'rubric', 'arguments', 'expected', 'name'];
  const kind = fc.constantFrom('tool_called', 'no_tool_called', 'contains_all', 'llm_judge', 'refusal', 'pattern');
  const value = fc.oneof(fc.string(), fc.array(fc.string()), fc.jsonValue({ maxDepth: 2 }));
  const assertions = fc.tuple(kind, fc.dictionary(fc.constantFrom(...fields), value, { maxKeys: 2 }));
  const property = fc.property(assertions, ([kind, rest]) => {
    const assertion = JSON.parse(JSON.stringify({ kind, ...rest }));
    expect(toAssertion(toRow(assertion))).toEqual(assertion);
  });
  fc.assert(property, SEEDED);
});

test("suggestions begin with the turn's last call, and include tools that were never called", () => {
  const calling = (name) => ({
    role: 'assistant',
    content: null,
    tool_calls: [{ function: { name, arguments: '{}' } }],
  });
  const turn = [calling('look_up'), calling('refund')];
  const names = suggestionsFor({ turn, conversation: turn, definitions: [{ function: { name: 'ask' } }] }).map(
    (one) => one.name,
  );
  expect(names[0]).toBe('Never calls refund');
  expect(names).toContain('Calls ask');
});

test('guarantee 8: no line joins two dataset versions, judges or selections, and none breaks needlessly', () => {
  const run = fc.record({
    dataset_hash: fc.constantFrom('a', 'b'),
    judge_version: fc.constantFrom('none', 'j'),
    cases: fc.constantFrom(4, 5),
  });
  const property = fc.property(fc.array(run), (runs) => {
    const segments = comparableSegments(runs);
    expect(segments.flat()).toEqual(runs);
    segments.forEach((segment, i) => {
      for (const member of segment) expect(member).toEqual(segment[0]);
      expect(segment[0]).not.toEqual(segments[i - 1]?.[0]);
    });
  });
  fc.assert(property, SEEDED);
});
