// The form of a pseudonym. This module imports nothing, so a browser can load it.

/** Consonants only: a tag spells no word or number, and needs no escaping in JSON, XML or a URL. */
export const TAG_ALPHABET = 'bcdfghjklmnpqrstvwxz';
export const TAG_LENGTH = 10;

/** A pseudonym such as `EMAIL_kdtmqxbrzw`, or a redaction such as `EMAIL_REDACTED`. Group 1 is the category. */
export const PSEUDONYM = new RegExp(`([A-Z]{2,24})_(?:(?:[${TAG_ALPHABET}]{${TAG_LENGTH}}){1,2}|REDACTED)`, 'g');

export function formatPseudonym(category: string, tag = 'REDACTED'): string {
  return `${category.toUpperCase()}_${tag}`;
}
