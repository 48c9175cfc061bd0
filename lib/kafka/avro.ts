// Avro as strangers write it: any schema, and bytes that may not fit the schema.
import { readFileSync } from 'node:fs';
import avro from 'avsc';
import { MAX_VALUES } from '../domain/limits.ts';
import { packagePath } from '../domain/package.ts';

export type AvroType = avro.Type;

/** avsc's cursor over the bytes. */
interface Tap {
  readonly buf: Buffer;
  pos: number;
  isValid(): boolean;
  readLong(): number;
  readString(): string;
}

interface Reader {
  _read(tap: Tap): unknown;
}

export class TooManyItemsError extends Error {}

/** Of the message that a cursor reads. */
const itemsRead = new WeakMap<Tap, number>();

/** avsc believes any count of items, so a few wrong bytes would have it fill the memory. Here each item takes a byte. */
function readItems<Item>(tap: Tap, readItem: () => Item): Item[] {
  const items: Item[] = [];
  for (let count = tap.readLong(); count !== 0; count = tap.readLong()) {
    // A negative count is followed by the size of its block.
    if (count < 0) tap.readLong();
    const total = (itemsRead.get(tap) ?? 0) + Math.abs(count);
    if (Math.abs(count) > tap.buf.length) throw new RangeError('A list is longer than its record.');
    if (total > MAX_VALUES) throw new TooManyItemsError();
    itemsRead.set(tap, total);
    for (let left = Math.abs(count); left > 0; left--) {
      const start = tap.pos;
      items.push(readItem());
      if (tap.pos <= start || !tap.isValid()) throw new RangeError('A list runs past the end of its record.');
    }
  }
  return items;
}

function readArray(this: { itemsType: Reader }, tap: Tap): unknown[] {
  return readItems(tap, () => this.itemsType._read(tap));
}

function readMap(this: { valuesType: Reader }, tap: Tap): object {
  return Object.fromEntries(readItems(tap, () => [tap.readString(), this.valuesType._read(tap)]));
}

Object.assign(avro.types.ArrayType.prototype, { _read: readArray, _skip: readArray });
Object.assign(avro.types.MapType.prototype, { _read: readMap, _skip: readMap });

/** avsc refuses a `long` above 2^53, such as a time in nanoseconds. This reads it as its digits, as JSON input does. */
const ANY_LONG = avro.types.LongType.__with({
  fromBuffer(bytes: Buffer) {
    const value = bytes.readBigInt64LE();
    return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  },
  toBuffer: (value: number) => Buffer.from(BigInt64Array.of(BigInt(value)).buffer),
  fromJSON: Number,
  toJSON: Number,
  isValid: Number.isInteger,
  compare: (a: number, b: number) => Math.sign(a - b),
});

export const WRITER_OPTIONS: Partial<avro.ForSchemaOptions> = {
  typeHook: (schema) => (schema === 'long' || (schema as { type?: unknown })?.type === 'long' ? ANY_LONG : undefined),
};

/** The text of a file in schemas/avro. */
export function readSchema(name: string): string {
  return JSON.stringify(JSON.parse(readFileSync(packagePath('schemas/avro', `${name}.avsc`), 'utf8')));
}

export function typeOfSchema(schema: string): AvroType {
  return avro.Type.forSchema(JSON.parse(schema));
}
