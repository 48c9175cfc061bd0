import { hash } from 'node:crypto';

const DIGITS = '0123456789';
const HEX_LETTERS = 'abcdef';
const LETTERS = 'abcdefghijklmnopqrstuvwxyz';

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;
const UUID_VERSION_AND_VARIANT = [14, 19];
/** From this length on a number keeps its first digit, so that it stays within the same size of integer. */
const LONG_NUMBER = 16;

/** The characters that may take each place. One alone where the character is part of the shape. */
function alphabetsOf(code: string): string[] {
  const isHex = /^[\da-f-]{8,}$/.test(code);
  return [...code].map((character, at) => {
    if (UUID.test(code) && UUID_VERSION_AND_VARIANT.includes(at)) return character;
    if (at === 0 && /^\d+$/.test(code))
      return character === '0' || code.length >= LONG_NUMBER ? character : DIGITS.slice(1);
    return [DIGITS, isHex ? HEX_LETTERS : LETTERS].find((alphabet) => alphabet.includes(character)) ?? character;
  });
}

/**
 * Another code of the same shape, for one in lower case. Each character is shifted by a keyed hash of all the others,
 * which can be undone, so two codes of one shape never get the same substitute.
 */
export function permute(code: string, key: Buffer): string {
  const alphabets = alphabetsOf(code);
  const characters = [...code];
  const secret = key.toString('hex');
  for (const round of [1, 2]) {
    for (const [at, alphabet] of alphabets.entries()) {
      const others = characters.with(at, '?').join('');
      const shift = hash('sha3-256', `${secret} record ${round} ${others}`, 'buffer').readUInt32BE();
      characters[at] = alphabet[(alphabet.indexOf(characters[at] as string) + shift) % alphabet.length] as string;
    }
  }
  return characters.join('');
}
