// The parser takes hundreds of bytes for a token, and a few aliases can stand for more values than any memory holds.
import { isAlias, isCollection, isNode, isPair, isScalar, Lexer, type Node } from 'yaml';
import { MAX_NESTING, MAX_RECORD_BYTES, MEGABYTE } from '../../domain/limits.ts';
import { count } from '../../domain/text.ts';

const MAX_TOKENS = 1_000_000;
const MAX_ALIASES = 1000;

/** A case holds a trace's values some levels down. */
const MAX_DEPTH = 2 * MAX_NESTING;

export const TOO_DEEP = `nested more than ${MAX_DEPTH} levels deep`;

export class YamlFault extends Error {
  readonly offset: number;

  constructor(message: string, node?: Node) {
    super(message);
    this.offset = node?.range?.[0] ?? 0;
  }
}

export function checkText(text: string): void {
  // The lexer gives at most two tokens for a character.
  if (text.length < MAX_TOKENS / 2) return;
  let tokens = 0;
  for (const _ of new Lexer().lex(text)) {
    if (++tokens > MAX_TOKENS) throw new YamlFault(`more than ${count(MAX_TOKENS, 'YAML token')}`);
  }
}

interface Extent {
  values: number;
  characters: number;
  depth: number;
}

/** Measures the document with its aliases written out. It finds repeated keys too, which takes the parser quadratic time. */
export function checkTree(root: unknown): void {
  /** Undefined while the anchored value is still being measured. */
  const anchors = new Map<string, Extent | undefined>();
  let aliases = 0;

  function ownExtent(node: Node): Extent {
    const extent = { values: 1, characters: isScalar(node) ? (node.source?.length ?? 0) : 0, depth: 0 };
    const keys = new Set<unknown>();
    for (const item of isCollection(node) ? node.items : []) {
      if (isPair(item) && isScalar(item.key)) {
        if (keys.has(item.key.value)) throw new YamlFault('Map keys must be unique', item.key);
        keys.add(item.key.value);
      }
      for (const inner of (isPair(item) ? [item.key, item.value] : [item]).filter(isNode).map(extentOf)) {
        extent.values += inner.values;
        extent.characters += inner.characters;
        extent.depth = Math.max(extent.depth, inner.depth + 1);
      }
    }
    if (extent.depth > MAX_DEPTH) throw new YamlFault(TOO_DEEP, node);
    if (extent.values <= MAX_TOKENS && extent.characters <= MAX_RECORD_BYTES) return extent;
    throw new YamlFault(
      `its aliases make more than ${count(MAX_TOKENS, 'value')} or ${MAX_RECORD_BYTES / MEGABYTE} MB`,
    );
  }

  function extentOf(node: Node): Extent {
    if ((isAlias(node) || node.anchor) && ++aliases > MAX_ALIASES) {
      throw new YamlFault(`more than ${count(MAX_ALIASES, 'anchor')} and aliases`, node);
    }
    if (isAlias(node)) {
      const extent = anchors.get(node.source);
      if (extent) return extent;
      throw new YamlFault(
        'an alias needs a whole anchored value before it; put quotes around text that starts with *',
        node,
      );
    }
    if (node.anchor) anchors.set(node.anchor, undefined);
    const extent = ownExtent(node);
    if (node.anchor && !anchors.get(node.anchor)) anchors.set(node.anchor, extent);
    return extent;
  }

  if (isNode(root)) extentOf(root);
}
