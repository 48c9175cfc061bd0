import { textOf } from '../../domain/conversation.ts';
import type { JsonObject } from '../../domain/json.ts';
import type { Message, Retrieval } from '../../domain/trace.ts';
import { fieldOf, readWith } from '../dialects/index.ts';
import { type RetrievedDocument, toDocuments } from '../messages/documents.ts';
import { ranOutOfTokens } from '../messages/endings.ts';
import { questionIn } from '../messages/plain.ts';
import { asText, withoutUndefined } from '../spans/values.ts';
import { outerExchange } from './conversation.ts';
import { errorOf } from './errors.ts';
import { toolNameOf } from './tool-runs.ts';
import type { Step } from './tree.ts';

export const milliseconds = (microseconds: number): number => Math.max(0, microseconds) / 1000;

/** The timed steps of a trace. They hold only such content as the conversation leaves out. */
export function describeSteps(steps: readonly Step[], messages: readonly Message[], traceStart: number): JsonObject[] {
  const outer = outerExchange(steps);

  function unlessSaid(message: Message | undefined): string | undefined {
    const text = message ? textOf(message).trim() : '';
    return text === '' || messages.some((said) => textOf(said).includes(text)) ? undefined : text;
  }

  function contentOf(step: Step): JsonObject {
    if (step === outer?.step)
      return { input: unlessSaid(outer.prompt.at(-1)), output: unlessSaid(outer.completion.at(-1)) };
    const isHidden = step.kind === 'tool' && step.delegated;
    return isHidden ? { input: fieldOf(step.span, 'input'), output: fieldOf(step.span, 'output') } : {};
  }

  return steps.flatMap((step) => {
    const { span, kind } = step;
    const content = withoutUndefined({ ...contentOf(step), error: errorOf(span)?.message });
    const isWork = kind !== undefined && kind !== 'agent' && kind !== 'support';
    if (!isWork && Object.keys(content).length === 0) return [];
    return withoutUndefined({
      kind,
      name: kind === 'tool' ? toolNameOf(step) : span.name,
      start_ms: milliseconds(span.start - traceStart),
      duration_ms: milliseconds(span.end - span.start),
      model: kind === 'model' ? fieldOf(span, 'model') : undefined,
      finish_reason: kind === 'model' && ranOutOfTokens(span.attributes) ? 'length' : undefined,
      ...content,
    });
  });
}

function documentsOf({ span }: Step): RetrievedDocument[] {
  const listed = readWith('documents', span);
  return listed.length > 0 ? listed : toDocuments(fieldOf(span, 'output'));
}

function queryOf({ span }: Step): string | undefined {
  const [question] = questionIn(fieldOf(span, 'input'));
  return asText(fieldOf(span, 'query')) ?? (question && textOf(question));
}

/** Enough of a document to know it by, and little enough to survive a prompt that shortens it. */
const OPENING = 200;

/** Prompts re-wrap and JSON-escape what they quote. */
const squeezed = (text: string): string => text.replace(/\\[nrt]|[\s\\]+/g, '');

/** Every document that was retrieved. One is `selected` if a prompt quotes it or, failing that, a reranker kept it. */
export function retrievalsOf(steps: readonly Step[], messages: readonly Message[]): Retrieval[] {
  const searches = steps.filter((step) => step.kind === 'retrieval');
  if (searches.length === 0) return [];
  const shown = squeezed(messages.map((message) => (message.role === 'assistant' ? '' : textOf(message))).join(''));
  const reranked = steps.filter((step) => step.kind === 'rerank').flatMap(documentsOf);
  const kept = new Set(reranked.map(({ id, text }) => text ?? id));
  const isQuoted = ({ text }: RetrievedDocument): boolean => !!text && shown.includes(squeezed(text.slice(0, OPENING)));

  const retrievals = searches.map((step) => ({ query: queryOf(step), documents: documentsOf(step) }));
  const anyQuoted = retrievals.some(({ documents }) => documents.some(isQuoted));
  const isSelected = (document: RetrievedDocument): boolean | undefined => {
    if (anyQuoted) return document.text ? isQuoted(document) : undefined;
    return kept.size > 0 ? kept.has(document.text ?? document.id) : undefined;
  };
  // A retriever that wraps another reports the same search twice.
  const distinct = new Map(retrievals.map((retrieval) => [JSON.stringify(retrieval), retrieval]));
  return [...distinct.values()].map(({ query, documents }) =>
    withoutUndefined({
      query,
      documents: documents.map((document) => withoutUndefined({ ...document, selected: isSelected(document) })),
    }),
  );
}
