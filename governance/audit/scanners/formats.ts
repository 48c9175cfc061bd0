// Cuts text into tokens, and asks the validator package what each one is.
import validator from 'validator';
import { type Scanner, spansOf } from './scanner.ts';

const TOKEN = /[\w+/:;.=-]{7,4096}(?<![.:;])/g;
const GROUPS =
  /\b(?:[A-Z]{2}\d\d|\d{4})(?: [A-Z\d]{2,6}){2,7}\b|\b[A-Z][A-Z\d]{1,3} \d[A-Z][A-Z\d]\b|-?\b\d{1,2}\.\d{4,}, ?-?\d{1,3}\.\d{4,}/g;
const NOBODYS_ADDRESS = /^(?:127\.|0\.|255\.|8\.8\.|1\.1\.1\.1)/;

const FORMATS: readonly (readonly [category: string, fits: (token: string) => boolean])[] = [
  ['card', (token) => /^[\d -]{13,23}$/.test(token) && !token.startsWith('1') && validator.isCreditCard(token)],
  ['bank', (token) => /^[A-Z]{2}\d\d/.test(token) && validator.isIBAN(token)],
  ['bank', (token) => validator.isEthereumAddress(token)],
  ['govid', (token) => /^\d{3}-\d\d-\d{4}$/.test(token)],
  ['ip', (token) => /\d{2}/.test(token) && validator.isIP(token) && !NOBODYS_ADDRESS.test(token)],
  ['ip', (token) => token.length === 17 && token.includes(':') && validator.isMACAddress(token)],
  [
    'address',
    (token) => token.includes(' ') && (validator.isPostalCode(token, 'GB') || validator.isPostalCode(token, 'CA')),
  ],
  ['address', (token) => token.includes(',') && !/^-?0/.test(token) && validator.isLatLong(token)],
  ['secret', (token) => token.startsWith('eyJ') && validator.isJWT(token)],
  ['attachment', (token) => token.endsWith(';base64') || (token.length >= 200 && validator.isBase64(token))],
];

export const formats: Scanner = {
  name: 'validator',
  scan: (text) =>
    [TOKEN, GROUPS].flatMap((pattern) =>
      spansOf(text, pattern, ([token]) =>
        /\d/.test(token) ? FORMATS.find(([, fits]) => fits(token))?.[0] : undefined,
      ),
    ),
};
