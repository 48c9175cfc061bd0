import { eachMatch, type Finding } from './detectors/detector.ts';
import { PARTICLE, TITLE } from './detectors/name-at.ts';

export interface Piece extends Finding {
  readonly value: string;
}

const NAME_WORD = /[\p{L}\p{M}\p{N}]+(?:['’](?!s\b)[\p{L}\p{M}]+)*/gu;
const ADDRESS_LINE = /[^\s,\cA](?:[^,\n\cA]*[^\s,\cA])?/g;
const UNMASKED = /[^\s\cA](?:[^\cA]*[^\s\cA])?/g;
const SUBSTANCE = /[\p{L}\p{N}]/u;

/**
 * Cuts a finding into the values that each get a pseudonym. A name goes word by word and an address line by line,
 * so that "Mia" alone, or a street alone, reads the same as it does inside the whole.
 */
export function addPieces(text: string, finding: Finding, pieces: Piece[]): void {
  const { category } = finding;
  const whole = text.slice(finding.start, finding.end);
  const pattern = category === 'name' ? NAME_WORD : category === 'address' ? ADDRESS_LINE : UNMASKED;
  eachMatch(pattern, whole, ({ 0: piece, index }) => {
    if (!SUBSTANCE.test(piece) || (category === 'name' && piece !== whole && TITLE.test(piece))) return;
    // A town or a particle is part of this value, but says nothing about a person elsewhere.
    const isLocal =
      finding.isLocal || (category === 'address' ? !/\d/.test(piece) : piece !== whole && PARTICLE.test(piece));
    const start = finding.start + index;
    pieces.push({ start, end: start + piece.length, category, isLocal, value: piece });
  });
}
