interface JsonVisitor<Place> {
  /** The place of the value under a key. `object` tells one object of the text from another. */
  key(start: number, end: number, parent: Place, object: number): Place;
  /** Offsets leave the quotes out. */
  string(start: number, end: number, place: Place): void;
  number(start: number, end: number, place: Place): void;
  /** Follows every value, with its quotes or brackets. */
  value(start: number, end: number, place: Place): void;
}

interface Container<Place> {
  readonly start: number;
  readonly place: Place;
  readonly isObject: boolean;
}

const NUMBER = /-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const LITERAL = /true|false|null|True|False|None|NaN/y;

function closingQuote(text: string, opening: number): number {
  const quote = text[opening] as string;
  for (let end = text.indexOf(quote, opening + 1); end !== -1; end = text.indexOf(quote, end + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(end - 1 - backslashes) === 0x5c) backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}

/**
 * Visits the keys and values of JSON where they stand, so that one can be replaced and the rest stay byte for byte.
 * Cut-off JSON and Python literals pass too. It reads the one object or list that opens at `from`, and gives the
 * index after it; or, negated, the index at which the text proved to be something else.
 */
export function visitJson<Place>(text: string, from: number, root: Place, visitor: JsonVisitor<Place>): number {
  const open: Container<Place>[] = [];
  let inside: Container<Place> = { start: from, place: root, isObject: text[from] === '{' };
  let place = root;
  let wantsKey = inside.isObject;
  let afterValue = false;
  for (let index = from + 1; index < text.length; ) {
    const start = index++;
    const character = text[start] as string;
    if (character <= ' ') continue;
    if (character === ',' || character === ':') {
      afterValue = false;
      wantsKey = character === ',' && inside.isObject;
      if (character === ',') place = inside.place;
    } else if (character === '}' || character === ']') {
      place = inside.place;
      visitor.value(inside.start, index, place);
      if (open.length === 0) return index;
      inside = open.pop() as Container<Place>;
      afterValue = true;
      wantsKey = false;
    } else if (afterValue) {
      return -index;
    } else if (character === '{' || character === '[') {
      open.push(inside);
      wantsKey = character === '{';
      inside = { start, place, isObject: wantsKey };
    } else if (character === '"' || character === "'") {
      const end = closingQuote(text, start);
      index = end + 1;
      afterValue = true;
      if (wantsKey) {
        place = visitor.key(start + 1, end, inside.place, inside.start);
      } else {
        visitor.string(start + 1, end, place);
        visitor.value(start, Math.min(index, text.length), place);
      }
    } else {
      const pattern = character <= '9' ? NUMBER : LITERAL;
      pattern.lastIndex = start;
      if (!pattern.test(text)) return -index;
      index = pattern.lastIndex;
      afterValue = true;
      if (pattern === NUMBER) visitor.number(start, index, place);
      visitor.value(start, index, place);
    }
  }
  return text.length;
}
