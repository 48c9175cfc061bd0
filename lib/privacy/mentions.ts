// Where a user id or an e-mail address stands in a text. Erasure cannot be undone, so only the whole value counts.
import { escapeRegExp } from './fields.ts';
import { BOUNDARY, encodedStretches, findHinted, type Hints } from './hints.ts';
import { isOrdinary, traitsOf } from './lexicon.ts';
import { decodeText } from './text/decode.ts';

/** These scripts put no space between a word and an id, so a change of script is a boundary. */
const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}]`;
const LETTER = String.raw`[\p{L}\p{M}\p{N}_]`;
const SPACED_WORD = `[${LETTER}--${UNSPACED}]`;
const UNSPACED_WORD = `[${LETTER}&&${UNSPACED}]`;
const JOINER = String.raw`[\-.+@]`;

const LABELS = {
  user: `user|customer|client|account|member|owner|login|handle|kunde|kunden|nutzer|konto|usuario|usuário|cliente|cuenta|
    utilisateur|compte|utente|klant|gebruiker|пользователь|пользователя|клиент|клиента|المستخدم|العميل|ग्राहक|उपयोगकर्ता|
    用户|用戶|客户|客戶|账号|ユーザー|顧客|会員|사용자|고객`.replace(/\s/g, ''),
  trace: 'trace',
};
const KIND_OF_ID = 'id|name|naam|number|nummer|no|nr|番号|编号|名|번호';
const AFTER_LABEL = String.raw`[ _.\-]?(?:${KIND_OF_ID})?(?: is| ist| es| est|是|は|는)?[^${LETTER}]{0,12}`;

/** `42` or `alice` is as likely to be an amount or a word as it is to be someone's id. */
const COMMONPLACE = /^(?:[\p{L}\p{M}]{1,10}|\d{1,7})$/u;
const IS_UNSPACED = new RegExp(UNSPACED_WORD, 'v');

/** Without escapes or capitals. Dropping NULs makes a rejected UTF-16 file readable too. */
function plain(text: string): string {
  return decodeText(text.replaceAll('\0', '')).text.toLowerCase();
}

/** An English word, such as "reservation", that is too long to need a label as a short one does. */
export function isLongWord(identifier: string): boolean {
  return /^[a-z]{11,}$/i.test(identifier) && isOrdinary(traitsOf(identifier));
}

interface MentionOptions {
  readonly of?: keyof typeof LABELS;
  /** Counts the id only after a word such as "user", whatever its length. */
  readonly needsLabel?: boolean;
}

/** `u-1` is in "ask u-1." but not in `u-10` or `eu-u-1`. A commonplace id counts only after a word such as "user". */
export function mentionsOf(
  identifier: string,
  { of = 'user', needsLabel = false }: MentionOptions = {},
): (text: string) => boolean {
  const wanted = plain(JSON.stringify(identifier.trim()).slice(1, -1));
  const characters = [...wanted];
  const [first, last] = [characters[0], characters.at(-1)].map((edge = '') =>
    IS_UNSPACED.test(edge) ? UNSPACED_WORD : SPACED_WORD,
  );
  const before =
    needsLabel || COMMONPLACE.test(wanted)
      ? `(?<!${first})(?<=(?:${LABELS[of]})${AFTER_LABEL})`
      : `(?<!${first}${JOINER}?)`;
  const pattern = new RegExp(`${before}${escapeRegExp(wanted)}(?!${JOINER}?${last})`, 'vy');
  return (text) => {
    const decoded = plain(text);
    for (let at = decoded.indexOf(wanted); at >= 0; at = decoded.indexOf(wanted, at + 1)) {
      pattern.lastIndex = at;
      if (pattern.test(decoded)) return true;
    }
    return false;
  };
}

const NOT_A_SPACED_WORD = new RegExp(String.raw`${UNSPACED_WORD}+|[^${LETTER}\p{ASCII}]`, 'gv');
const BETWEEN = Buffer.from('\n');

/** Whatever in a text fits a hint: every hinted identifier that it mentions, and a few stretches by chance. */
export function possibleIdentifiers(bytes: Uint8Array, hints: Hints): Set<string> {
  const found = new Set<string>();
  findHinted(bytes, hints, found);
  const decoded = plain(Buffer.concat(encodedStretches(bytes, hints).flatMap((one) => [one, BETWEEN])).toString());
  findHinted(Buffer.from(decoded.replace(NOT_A_SPACED_WORD, `${BOUNDARY}$&${BOUNDARY}`)), hints, found);
  return new Set([...found].map((identifier) => identifier.toLowerCase()));
}
