// Scanners for values that have a fixed format: links, phone numbers, account numbers and secrets.

import { creator } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import { findPhoneNumbersInText } from 'libphonenumber-js';
import { LinkifyIt } from 'linkify-it';
import validator from 'validator';
import type { Span } from '../../../lib/privacy/types.ts';
import { type Scanner, spansOf } from './scanner.ts';

const linkify = new LinkifyIt({ fuzzyLink: false, fuzzyEmail: true });
const PRIVATE_HOST = /^https?:\/\/[^/]*\b(?:internal|intranet|corp|local|lan)\b/i;

export const links: Scanner = {
  name: 'linkify-it',
  scan: (text) =>
    (/@|:\/\//.test(text) ? (linkify.match(text) ?? []) : []).flatMap(({ schema, url, raw, index, lastIndex }) => {
      const category =
        schema === 'mailto:' && !raw.startsWith('git@') ? 'email' : PRIVATE_HOST.test(url) ? 'url' : undefined;
      return category ? { start: index, end: lastIndex, category } : [];
    }),
};

/** A bare run of digits is more often a product's number, and a date has the length of a phone number too. */
const WRITTEN_AS_PHONE = /\+\d[\d ().-]{7}|\d{3}\)?[ .-]\d{3}[ .-]\d{4}/;

export const phones: Scanner = {
  name: 'libphonenumber-js',
  scan: (text) =>
    (WRITTEN_AS_PHONE.test(text) ? findPhoneNumbersInText(text, { defaultCountry: 'US', extended: true }) : [])
      .filter(
        ({ startsAt, endsAt, number }) => number.isPossible() && WRITTEN_AS_PHONE.test(text.slice(startsAt, endsAt)),
      )
      .map(({ startsAt, endsAt }) => ({ start: startsAt, end: endsAt, category: 'phone' })),
};

const TOKEN = /[\w+/:;.=-]{7,4096}(?<![.:;])/g;
const GROUPED_TOKEN =
  /\b(?:[A-Z]{2}\d\d|\d{4})(?: [A-Z\d]{2,6}){2,7}\b|\b[A-Z][A-Z\d]{1,3} \d[A-Z][A-Z\d]\b|-?\b\d{1,2}\.\d{4,}, ?-?\d{1,3}\.\d{4,}/g;
const WELL_KNOWN_IP = /^(?:127\.|0\.|255\.|8\.8\.|1\.1\.1\.1)/;

const FORMATS: readonly (readonly [category: string, fits: (token: string) => boolean])[] = [
  ['card', (token) => /^[\d -]{13,23}$/.test(token) && !token.startsWith('1') && validator.isCreditCard(token)],
  ['bank', (token) => /^[A-Z]{2}\d\d/.test(token) && validator.isIBAN(token)],
  ['bank', (token) => validator.isEthereumAddress(token)],
  ['govid', (token) => /^\d{3}-\d\d-\d{4}$/.test(token)],
  ['ip', (token) => /\d{2}/.test(token) && validator.isIP(token) && !WELL_KNOWN_IP.test(token)],
  ['ip', (token) => token.length === 17 && token.includes(':') && validator.isMACAddress(token)],
  [
    'address',
    (token) => token.includes(' ') && (validator.isPostalCode(token, 'GB') || validator.isPostalCode(token, 'CA')),
  ],
  ['address', (token) => token.includes(',') && !/^-?0/.test(token) && validator.isLatLong(token)],
  ['secret', (token) => token.startsWith('eyJ') && validator.isJWT(token)],
  ['attachment', (token) => token.endsWith(';base64') || (token.length >= 200 && validator.isBase64(token))],
];

/** Cuts text into tokens, and asks the validator package what each one is. */
export const formats: Scanner = {
  name: 'validator',
  scan: (text) =>
    [TOKEN, GROUPED_TOKEN].flatMap((pattern) =>
      spansOf(text, pattern, ([token]) =>
        /\d/.test(token) ? FORMATS.find(([, fits]) => fits(token))?.[0] : undefined,
      ),
    ),
};

// The rules run without secretlint's engine, whose profiler keeps a record of every call and searches them all on each.
// Its comment rule is left out too: stored text must not be able to switch the scanner off.
const rules = creator.rules.filter(({ meta }) => meta.type === 'scanner');

export const secrets: Scanner = {
  name: 'secretlint',
  async scan(content) {
    const spans: Span[] = [];
    if (!/[\w/+-]{20}|:\/\/|PRIVATE KEY/.test(content)) return spans;
    const context = {
      createTranslator: () => () => '',
      report: ({ range: [start, end] }: { range: [number, number] }) => spans.push({ start, end, category: 'secret' }),
    };
    const source = { content, ext: '.txt', filePath: 'stored.txt', contentType: 'text' };
    for (const rule of rules)
      await rule.create(context as unknown as SecretLintRuleContext, {}).file?.(source as SecretLintSourceCode);
    return spans;
  },
};
