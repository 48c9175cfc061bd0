// Quick hashes of 32 bits. Stored signatures, erasure hints and the lexicon file depend on every constant here.

export const FNV_SEED = 0x811c9dc5 | 0;

/** One step of FNV-1a, so that a word is hashed while it is read, without becoming a string. */
export function fnvStep(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193);
}

/** FNV-1a over UTF-16 code units. */
export function hashWord(word: string): number {
  let hash = FNV_SEED;
  for (let i = 0; i < word.length; i++) hash = fnvStep(hash, word.charCodeAt(i));
  return hash;
}

/** Folds `value` into a running hash, and spreads its bits far better than `fnvStep`. Order matters. */
export function mix(hash: number, value: number): number {
  const spread = Math.imul(hash ^ value, 0x85ebca6b);
  const folded = Math.imul(spread ^ (spread >>> 15), 0xc2b2ae35);
  return ((folded ^ (folded >>> 13)) + 0x2545f491) | 0;
}
