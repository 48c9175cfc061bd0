import { hash } from 'node:crypto';
import { canonicalJson } from '../../lib/domain/json.ts';
import { exactJson } from '../../lib/domain/long-integers.ts';
import type { GateCase } from './suite.ts';

/**
 * Of what a case tests: what the agent is given, and what is checked. Labels and prose do not count, except that
 * a judge and a user's function read `expected`. Stored runs hold this hash, so a new field must add nothing while unset.
 */
export function testHash({ case: content, assertions: parsed, mocks }: GateCase): string {
  const { input, context, expected, assertions } = content;
  const readsExpected = parsed.some(({ judged, kind }) => judged || kind === 'function');
  const tested = {
    messages: input.messages,
    system_prompt: context.system_prompt,
    retrieved_chunks: context.retrieved_chunks,
    tools: context.tools,
    // The digits of a long integer read the same as its text, so the quotes are counted.
    mocks: [mocks, exactJson(mocks).length],
    allow_unmocked: context.allow_unmocked,
    expected: readsExpected ? expected : { must_mention: expected.must_mention, must_not: expected.must_not },
    assertions: assertions.map(({ name: _name, description: _description, ...check }) => canonicalJson(check)).sort(),
  };
  return hash('sha256', canonicalJson(tested));
}
