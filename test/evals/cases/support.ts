// Made-up runs of a library's and a clinic's agent, cut without a store.
import { draftFrom } from '../../../evals/cases/cut.ts';
import { rankRelated } from '../../../evals/cases/related.ts';
import { verifyCase } from '../../../evals/cases/verify.ts';
import { createMocks } from '../../../evals/runner/answers.ts';
import { toConfig } from '../../../lib/config/schema.ts';
import { createIdentity } from '../../../lib/domain/identity.ts';

export const user = (content) => ({ role: 'user', content });
export const agent = (content) => ({ role: 'assistant', content });

/** A call and its result. */
export const tool = (name, given, result) => [
  { role: 'assistant', content: null, tool_calls: [{ id: 'c', function: { name, arguments: JSON.stringify(given) } }] },
  { role: 'tool', tool_call_id: 'c', content: typeof result === 'string' ? result : JSON.stringify(result) },
];

export const KEY = Buffer.alloc(32, 7);
const store = { keys: { pseudonym: KEY }, identity: createIdentity(KEY) };
const config = toConfig();

export function candidate(id, messages, { sound = false, by = 'ana', ...fields } = {}) {
  const trace = { trace_id: id, agent: 'library', messages: messages.flat(), ...fields };
  return { trace_key: store.identity.traceKey(id), user_key: store.identity.userKey(by), failed: !sound, sound, trace };
}

export const cut = (source, options = {}, others = []) =>
  draftFrom(store, config, source, rankRelated(source, others), options);

export const verify = (content, source) => verifyCase(content, source && { ...source, key: KEY });

/** The mocks of one trial. */
export const mocksIn = ({ context }) => createMocks(context.tool_mocks);
