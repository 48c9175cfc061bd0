// Keeps the file of a cut case short. What was recorded takes one line an item, and what a reviewer reads stays open.
import { type Document, isCollection, isMap, isScalar, isSeq, visit } from 'yaml';

/** The user's last message, and the answer before it. */
const OPEN_MESSAGES = 2;
const MOST_OPEN_LINES = 10;

function fold(node: unknown): void {
  if (!isCollection(node) && !isScalar(node)) return;
  if (isCollection(node)) node.flow = true;
  visit(node, {
    Scalar(_key, scalar) {
      if (typeof scalar.value === 'string' && /[\n\r]/.test(scalar.value)) scalar.type = 'QUOTE_DOUBLE';
    },
  });
}

const itemsOf = (node: unknown): unknown[] => (isSeq(node) ? node.items : []);

export function foldRecorded(document: Document): void {
  const inContext = (field: string): unknown => document.getIn(['context', field], true);
  const [mocks, prompt] = [inContext('tool_mocks'), inContext('system_prompt')];
  const entries = (isMap(mocks) ? mocks.items : []).flatMap(({ value: mock }) =>
    isMap(mock) ? [mock.get('returns', true), ...itemsOf(mock.get('calls'))] : [],
  );
  const earlier = itemsOf(document.getIn(['input', 'messages'])).slice(0, -OPEN_MESSAGES);
  for (const node of [
    ...earlier,
    ...itemsOf(inContext('tools')),
    ...itemsOf(inContext('retrieved_chunks')),
    ...entries,
  ])
    fold(node);
  if (isScalar(prompt) && String(prompt.value).split('\n').length > MOST_OPEN_LINES) fold(prompt);
}
