import type { Case } from '../../lib/domain/case.ts';
import { userTurns } from '../../lib/domain/conversation.ts';
import { type Embedder, loadEmbedder } from '../../lib/inference/embedder.ts';
import { ModelUnavailableError } from '../../lib/inference/model.ts';

/** The model that finds rewordings, or why they must go unchecked. */
export type ParaphraseModel =
  | { readonly embedder: Embedder; readonly unchecked?: undefined }
  | { readonly embedder?: undefined; readonly unchecked: string };

/** One model serves the checks for leaks and for duplicates, and embeds each text once. */
export async function loadParaphraseModel(name: string): Promise<ParaphraseModel> {
  try {
    const { embed, ...rest } = await loadEmbedder(name);
    const vectors = new Map<string, Float32Array>();
    const remembering = async (text: string): Promise<Float32Array> => {
      const vector = vectors.get(text) ?? (await embed(text));
      vectors.set(text, vector);
      return vector;
    };
    return { embedder: { ...rest, embed: remembering } };
  } catch (error) {
    if (error instanceof ModelUnavailableError) return { unchecked: error.message };
    throw error;
  }
}

/** How many of the cases are in a script that the model cannot read, so that their rewordings go unchecked. */
export function unreadCases(cases: readonly Case[], { embedder }: ParaphraseModel): number {
  return cases.filter((one) => embedder && !userTurns(one.input.messages).every(embedder.reads)).length;
}
