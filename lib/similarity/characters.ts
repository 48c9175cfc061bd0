// What each UTF-16 code unit is to the word reader: a positive value is the letter or digit that it folds to.

export const SEPARATOR = -1;
export const SENTENCE_END = -2;
/** Apostrophes, accents and invisible characters, which neither end a word nor count in it. */
export const SILENT = -3;
/** A word by itself: a currency sign, or a character of a script that has no spaces. */
export const SINGLE = -4;

function classify(character: string): number {
  if (/['‘’ʼ´\p{Cf}\p{sc=Inherited}]/u.test(character)) return SILENT;
  if (/[\p{Sentence_Terminal}\n]/u.test(character)) return SENTENCE_END;
  if (/[\p{Sc}%\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u.test(character)) return SINGLE;
  if (!/[\p{L}\p{N}\p{M}\p{Cs}]/u.test(character)) return SEPARATOR;
  const plain = character.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');
  return (plain.length === 1 ? plain : character).toLowerCase().charCodeAt(0);
}

const known = new Int32Array(0x10000);

export function fold(code: number): number {
  const folded = known[code] as number;
  if (folded !== 0) return folded;
  known[code] = classify(String.fromCharCode(code));
  return known[code] as number;
}

export function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

export function isCapital(code: number): boolean {
  if (code < 0xc0) return code >= 0x41 && code <= 0x5a;
  // Latin, Greek, Cyrillic and Armenian end here, and Vietnamese has its own block.
  return (code < 0x590 || code >>> 8 === 0x1e) && /\p{Lu}/u.test(String.fromCharCode(code));
}
