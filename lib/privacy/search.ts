// One search over strings that belong together: first each is read alone, then each is searched for what all revealed.

import { formatPseudonym } from '../domain/pseudonym.ts';
import { type Examined, piecesOf, type Tools } from './examine.ts';
import type { Field } from './fields.ts';
import { KnownValues } from './known-values.ts';
import { offsetIn, type Passage } from './passages.ts';
import { disjoint, splice } from './text/spans.ts';
import type { Span } from './types.ts';

/** Personal data in a string, in that string's offsets. */
export interface Located extends Span {
  readonly value: string;
  readonly passage: Passage;
}

export class Search {
  readonly #tools: Tools;
  readonly #known = new KnownValues();
  /** Values read, by field. */
  readonly scanned = new Map<Field, { count: number }>();
  /** False once a text, with its findings replaced, has shown something more. */
  isSettled: boolean;

  /** Only a search that replaces needs to find out whether it is settled. */
  constructor(tools: Tools, replaces: boolean) {
    this.#tools = tools;
    this.isSettled = replaces;
  }

  learn(examination: readonly Examined[]): void {
    for (const { passage, pieces } of examination) {
      if (passage.kind !== 'key') {
        const scanned = this.scanned.get(passage.field);
        if (scanned) scanned.count++;
        else this.scanned.set(passage.field, { count: 1 });
      }
      if (pieces.length === 0) continue;
      for (const { value, category, isLocal } of pieces) if (!isLocal) this.#known.learn(value, category);
    }
  }

  /** Call once every string has been learned from. */
  locate(examination: readonly Examined[]): Located[] {
    const located: Located[] = [];
    for (const examined of examination) {
      const mayRepeat = this.#known.mayBeAmong(examined.read.words);
      if (mayRepeat || examined.pieces.length > 0 || examined.passage.kind === 'dropped')
        this.#locateIn(examined, mayRepeat, located);
    }
    return disjoint(located);
  }

  #locateIn({ passage, surroundings, read, pieces }: Examined, mayRepeat: boolean, located: Located[]): void {
    const place = (start: number, end: number, category: string, value: string): unknown =>
      located.push({ start: offsetIn(passage, start), end: offsetIn(passage, end), category, value, passage });
    if (passage.kind === 'dropped') return void place(0, passage.text.length, 'dropped', '');
    const { text, offsets } = read;
    const isNumber = passage.kind === 'number';
    const isOnePiece = pieces[0]?.value.length === text.length;
    const searches = mayRepeat && !isOnePiece;
    // Decoding can also hide a value: the path C:\Users\nancy holds no line break.
    if (searches && offsets !== null && passage.text.includes('\\')) {
      const undecoded = this.#tools.allowed(passage.text, this.#known.find(passage.text, false));
      for (const { start, end, category, value } of undecoded) place(start, end, category, value);
    }
    const repeats = searches ? this.#tools.allowed(text, this.#known.find(text, isNumber)) : [];
    const own = pieces.map(({ start, end, category, value }) => {
      return { start, end, category: this.#known.categoryOf(value) ?? category, value };
    });
    const spans = disjoint(repeats.concat(own));
    const [first] = spans;
    if (first === undefined) return;
    if (isNumber) return void place(0, text.length, first.category, first.value);
    for (const { start, end, category, value } of spans)
      place(offsets?.[start] ?? start, offsets?.[end] ?? end, category, value);
    if (this.isSettled && first.end - first.start < text.length) {
      const replaced = splice(text, spans, ({ category }) => formatPseudonym(category));
      this.isSettled = piecesOf(this.#tools, this.#tools.read(replaced, surroundings)).length === 0;
    }
  }
}
