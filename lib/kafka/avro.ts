// Reads Avro from any producer: any schema, and bytes that may not fit the schema.
import { readFileSync } from 'node:fs';
import avro from 'avsc';
import { MAX_VALUES } from '../domain/limits.ts';
import { packagePath } from '../domain/package.ts';
import { Cursor } from './record-batch.ts';

export type AvroType = avro.Type;

export class TooManyItemsError extends Error {}

const { ArrayType, FixedType, MapType, RecordType } = avro.types;
const PROTOTYPE_KEY = Buffer.from('__proto__');
const FIXED_SIZES: Readonly<Record<string, number>> = { null: 0, boolean: 1, float: 4, double: 8 };

/**
 * avsc believes any count of items, so a few wrong bytes would have it fill the memory. This walks a message first,
 * building nothing, and throws unless its lists are as long as they say and within the limit on values.
 */
function checkLists(root: AvroType, bytes: Buffer): void {
  const cursor = new Cursor(bytes);
  let items = 0;

  function skipList(itemType: AvroType, hasKeys: boolean): void {
    for (let count = cursor.number(); count !== 0; count = cursor.number()) {
      // A negative count is followed by the size of its block, which avsc uses to skip a field.
      const blockEnd = count < 0 ? cursor.number() + cursor.at : undefined;
      if (!(Math.abs(count) <= bytes.length)) throw new RangeError('A list is longer than its record.');
      items += Math.abs(count);
      if (items > MAX_VALUES) throw new TooManyItemsError();
      for (let left = Math.abs(count); left > 0; left--) {
        const start = cursor.at;
        if (hasKeys && cursor.field().equals(PROTOTYPE_KEY)) throw new RangeError('avsc would lose this entry.');
        skip(itemType);
        if (!(start < cursor.at && cursor.at <= bytes.length)) throw new RangeError('A list runs past its record.');
      }
      if ((blockEnd ?? cursor.at) !== cursor.at) throw new RangeError('A block is not of the size that it states.');
    }
  }

  function skip(type: AvroType): void {
    const { typeName } = type;
    const size = type instanceof FixedType ? type.size : FIXED_SIZES[typeName];
    if (size !== undefined) cursor.at += size;
    else if (typeName === 'string' || typeName === 'bytes') cursor.skipField();
    else if (type instanceof RecordType) for (const field of type.fields) skip(field.type);
    else if (type instanceof ArrayType) skipList(type.itemsType, false);
    else if (type instanceof MapType) skipList(type.valuesType as AvroType, true);
    else if ('types' in type) skip((type.types as AvroType[])[cursor.number()] as AvroType);
    else cursor.number();
  }

  skip(root);
}

/** Reads messages that `writer` wrote, as values of `reader`. Throws if the two schemas are not compatible. */
export function createAvroReader(writer: AvroType, reader = writer): (body: Buffer) => unknown {
  const resolver = reader === writer ? undefined : reader.createResolver(writer);
  return (body) => {
    checkLists(writer, body);
    return reader.fromBuffer(body, resolver);
  };
}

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
