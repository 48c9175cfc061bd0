// Markdown and HTML, as the text that a screen shows of them.
import { createRequire } from 'node:module';
import type { MarkdownIt, Token } from 'markdown-it';
import { CODE, isJson } from './reasoning.ts';

const require = createRequire(import.meta.url);
let parser: MarkdownIt | undefined;

/** Without HTML blocks and indented code, Markdown counts inside tags too, and indented HTML is still HTML. */
function markdown(): MarkdownIt {
  parser ??= new (require('markdown-it') as typeof import('markdown-it').default)({ html: true }).disable([
    'html_block',
    'code',
  ]);
  return parser;
}

const MAY_BE_MARKUP = /[*_`~<>[\\&#|]|^ *(?:[-+]|={2,})(?:\s|$)/m;
const COMMENT = new RegExp(String.raw`(${CODE})|<!--[\s\S]*?(?:-->|($))`, 'g');
const PROGRAM = new RegExp(
  String.raw`(${CODE})|<(?:script|style)\b[^<>]*>[\s\S]*?(?:</(?:script|style)\s*>|($))`,
  'gi',
);

/** Stars that mask a number or multiply two are no emphasis. This look-alike takes them past the parser. */
const LITERAL_STARS = /\*{4,}|(?<=\d)\*+(?=\d)/g;
const STAR = '\u2217';
/** Emphasis that CommonMark refuses, as beside Chinese punctuation. A reader passes over it. */
const STRAY_EMPHASIS = /\*\*/g;

const LINES = new Set(
  'br hr p div li ul ol dl dt dd tr table blockquote pre h1 h2 h3 h4 h5 h6 section article details summary'.split(' '),
);
const CELLS = new Set(['td', 'th']);
const EMPTY = new Set(['img', 'wbr', 'input', 'meta', 'link']);
const HIDES = /\shidden(?=[\s=/>])|display\s*:\s*none|visibility\s*:\s*hidden/i;
const QUOTED_VALUE = /(?<!style\s?)=\s*(?:"[^"]*"|'[^']*')/gi;

/** `[Status]: sent` has the form of a link's definition, which is not shown, but it leads to no address. */
const LABELLED_LINE = /^( {0,3})(?=\[[^\]\n]{1,200}\]:(?!\s*(?:[/#<.]|www\.|[a-z]+:\S)))/gm;

/** What is in code, or is never closed, stays. */
function without(hidden: RegExp, text: string): string {
  return text.replace(hidden, (whole, code, unclosed) => (code || unclosed === '' ? whole : ''));
}

export function withoutComments(text: string): string {
  return text.includes('<!--') ? without(COMMENT, text) : text;
}

/** Gives a function from each token, in order, to its text. It follows the elements that hide what they hold. */
function tokenReader(source: string): (token: Token) => string {
  const closed = new Set([...source.matchAll(/<\/([a-z][\w-]*)/gi)].map(([, name = '']) => name.toLowerCase()));
  let hidden: { readonly name: string; depth: number } | undefined;

  function tag(html: string): string {
    const [, slash, given = ''] = /^<(\/?)([\w-]*)/.exec(html) ?? [];
    const name = given.toLowerCase();
    if (hidden) {
      if (name === hidden.name) hidden.depth += slash ? -1 : 1;
      if (hidden.depth === 0) hidden = undefined;
      return '';
    }
    if (closed.has(name) && HIDES.test(html.replace(QUOTED_VALUE, ''))) hidden = { name, depth: 1 };
    if (LINES.has(name)) return '\n';
    if (CELLS.has(name)) return ' ';
    // `List<String>` and `<order id>` are never closed, and are no markup.
    return closed.has(name) || EMPTY.has(name) ? '' : html;
  }

  function read(token: Token): string {
    const { type, content, children } = token;
    if (type === 'inline') return (children ?? []).map(read).join('');
    if (type === 'html_inline') return tag(content);
    if (hidden || type === 'image') return '';
    if (type === 'text') return content.replace(STRAY_EMPHASIS, '');
    if (type === 'list_item_open') return `${token.info}${token.markup} `;
    if (type === 'td_close' || type === 'th_close') return ' ';
    if (type === 'paragraph_close' || type === 'heading_close') return token.hidden ? '\n' : '\n\n';
    return ['softbreak', 'hardbreak', 'tr_close'].includes(type) ? '\n' : content;
  }
  return read;
}

function renderMarkup(text: string): string {
  if (!MAY_BE_MARKUP.test(text)) return text;
  const source = without(PROGRAM, withoutComments(text))
    .replace(LABELLED_LINE, '$1\\')
    .replace(LITERAL_STARS, (stars) => STAR.repeat(stars.length));
  return markdown().parse(source, {}).map(tokenReader(source)).join('').replaceAll(STAR, '*').trim();
}

/** Of JSON, the structure stays and each string is rendered by itself. */
export function rendered(text: string): string {
  if (!isJson(text)) return renderMarkup(text);
  return text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"/g, (literal) => `"${renderMarkup(JSON.parse(literal))}"`);
}
