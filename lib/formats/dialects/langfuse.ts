// The spans of Langfuse's own SDKs. Its export files are converted to the same attributes.
import { type Dialect, kindBy } from './dialect.ts';

const byType = kindBy(['langfuse.observation.type'], {
  model: ['generation'],
  tool: ['tool'],
  retrieval: ['retriever'],
  agent: ['span', 'agent', 'chain'],
  support: ['embedding', 'event', 'evaluator', 'guardrail'],
});

export const langfuse: Dialect = {
  namespaces: ['langfuse.'],
  metadataPrefixes: ['langfuse.trace.metadata.', 'langfuse.observation.metadata.'],
  contentSetting: 'LANGFUSE_OBSERVE_DECORATOR_IO_CAPTURE_ENABLED=true',
  fields: {
    agent: ['langfuse.trace.name'],
    model: ['langfuse.observation.model.name'],
    session: ['langfuse.session.id'],
    user: ['langfuse.user.id'],
    promptVersion: ['langfuse.observation.prompt.version'],
    input: ['langfuse.observation.input', 'langfuse.trace.input'],
    output: ['langfuse.observation.output', 'langfuse.trace.output'],
    metadata: ['langfuse.trace.metadata'],
  },
  kind: byType,
};
