import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Field, Reader, Root, Type } from 'protobufjs';
import type { JsonObject } from '../../domain/json.ts';
import { packagePath } from '../../domain/package.ts';

type SchemaFile = 'otlp' | 'spans';

/** The library loads on first use, which plain trace records never reach. */
const library = (): typeof import('protobufjs') => createRequire(import.meta.url)('protobufjs');

const load = (file: SchemaFile): Root =>
  library().parse(readFileSync(packagePath('schemas/protobuf', `${file}.proto`), 'utf8')).root;

const schemas: Partial<Record<SchemaFile | 'otlpWithUtf8', Root>> = {};

/** A message of a file in `schemas/protobuf`. */
export function messageType(file: SchemaFile, name: string): Type {
  schemas[file] ??= load(file);
  return schemas[file].get(name) as Type;
}

/** A decoder takes only a reader from its own copy of the library, and under a linked node_modules two can load. */
export function readerOf(bytes: Uint8Array): Reader {
  return library().Reader.create(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
}

/** Throws where the bytes are no such message. A value's text comes as its bytes, under `utf8`. */
export function decodeOtlp(name: string, bytes: Uint8Array | Reader): JsonObject {
  if (!schemas.otlpWithUtf8) {
    schemas.otlpWithUtf8 = load('otlp');
    const anyValue = schemas.otlpWithUtf8.lookupType('AnyValue');
    const text = anyValue.get('stringValue') as Field;
    anyValue.remove(text).add(new (library().Field)('utf8', text.id, 'bytes', 'optional'));
  }
  return (schemas.otlpWithUtf8.get(name) as Type).decode(bytes) as unknown as JsonObject;
}
