import { LinkifyIt } from 'linkify-it';
import type { Scanner } from './scanner.ts';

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
