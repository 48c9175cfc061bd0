import type { Case } from '../../lib/domain/case.ts';
import { userTurns } from '../../lib/domain/conversation.ts';
import { canonicalJson } from '../../lib/domain/json.ts';
import { PSEUDONYM } from '../../lib/domain/pseudonym.ts';
import { type Duplicate, findDuplicates } from '../../lib/similarity/duplicates.ts';
import type { ParaphraseModel } from './paraphrases.ts';

/** The same words are another case for another agent, or where the tools or the retrieval answer differently. */
function situationOf({ origin, context, input }: Case): string {
  const toolResults = input.messages.filter((message) => message.role === 'tool').map((message) => message.content);
  const chunks = context.retrieved_chunks.map((chunk) => chunk.text ?? chunk.id);
  return canonicalJson([origin.agent ?? '', context.tool_mocks, chunks, toolResults]).replace(PSEUDONYM, '$1');
}

/** Cases that repeat an earlier one in the list: word for word, lightly edited or, with the model, reworded. */
export function findDuplicateCases(cases: readonly Case[], { embedder }: ParaphraseModel): Promise<Duplicate[]> {
  const items = cases.map((one) => ({ id: one.id, texts: userTurns(one.input.messages), scope: situationOf(one) }));
  return findDuplicates(items, embedder);
}
