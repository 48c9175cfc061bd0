// A sealed record: format (1 byte), salt (16), nonce (12), the LZ4 block under AES-256-GCM, tag (16).

import {
  createCipheriv,
  createDecipheriv,
  createHmac,
  createSecretKey,
  type KeyObject,
  randomBytes,
} from 'node:crypto';
import { compressSync, uncompressSync } from 'lz4-napi';
import { asBuffer } from '../../domain/collections.ts';

const FORMAT = 1;
const SALT_END = 17;
const NONCE_END = 29;
const TAG_BYTES = 16;

interface Unsealed {
  /** Authenticated with the payload, so that a record cannot be moved to another trace. */
  readonly traceKey: string;
  readonly payload: Uint8Array;
}

function deriveKey(archiveKey: Buffer, salt: Uint8Array): KeyObject {
  return createSecretKey(createHmac('sha256', archiveKey).update(salt).digest());
}

/** Each sealer has a key of its own and counts its nonces: random nonces under one key are safe for only 2^32 records. */
export function createSealer(archiveKey: Buffer): (traceKey: string, payload: Uint8Array) => Buffer {
  const salt = randomBytes(SALT_END - 1);
  const key = deriveKey(archiveKey, salt);
  let count = 0;
  return (traceKey, payload) => {
    const header = Buffer.alloc(NONCE_END);
    header[0] = FORMAT;
    header.set(salt, 1);
    header.writeUInt32BE(count++, NONCE_END - 4);
    const cipher = createCipheriv('aes-256-gcm', key, header.subarray(SALT_END)).setAAD(Buffer.from(traceKey));
    return Buffer.concat([header, cipher.update(compressSync(asBuffer(payload))), cipher.final(), cipher.getAuthTag()]);
  };
}

export function sealAll(archiveKey: Buffer, records: readonly Unsealed[]): Buffer[] {
  const seal = createSealer(archiveKey);
  return records.map(({ traceKey, payload }) => seal(traceKey, payload));
}

export function unseal(archiveKey: Buffer, traceKey: string, sealed: Uint8Array): Buffer {
  if (sealed[0] !== FORMAT) throw new Error(`An archived record has the unknown format ${sealed[0]}.`);
  const key = deriveKey(archiveKey, sealed.subarray(1, SALT_END));
  const decipher = createDecipheriv('aes-256-gcm', key, sealed.subarray(SALT_END, NONCE_END));
  decipher.setAAD(Buffer.from(traceKey)).setAuthTag(sealed.subarray(-TAG_BYTES));
  const block = decipher.update(sealed.subarray(NONCE_END, -TAG_BYTES));
  decipher.final();
  return uncompressSync(block);
}
