import { toToolDefinitions } from '../messages/tools.ts';
import { type Dialect, kindBy } from './dialect.ts';

export const mlflow: Dialect = {
  namespaces: ['mlflow.', 'invocation_params'],
  contentSetting: 'mlflow.<flavor>.autolog()',
  fields: {
    agent: ['mlflow.traceName'],
    model: ['mlflow.llm.model'],
    session: ['mlflow.trace.session'],
    user: ['mlflow.trace.user'],
    toolCallId: ['tool_call_id'],
    input: ['mlflow.spanInputs'],
    output: ['mlflow.spanOutputs'],
  },
  kind: kindBy(['mlflow.spanType'], {
    model: ['llm', 'chat_model'],
    tool: ['tool'],
    retrieval: ['retriever'],
    rerank: ['reranker'],
    agent: ['agent', 'chain', 'workflow', 'task', 'unknown'],
    support: ['embedding', 'parser', 'memory', 'guardrail', 'evaluator'],
  }),
  tools: ({ attributes }) => toToolDefinitions(attributes['mlflow.chat.tools']),
};
