import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { MEGABYTE } from '../../lib/domain/limits.ts';
import { readBatches } from '../../pipeline/batches.ts';

test('a record that would take its batch past 32 MB starts the next one', async () => {
  const lines = [17, 0, 17, 0].map((megabytes) => {
    const messages = [{ role: 'user', content: 'x'.repeat(megabytes * MEGABYTE) }];
    return Buffer.from(`${JSON.stringify({ messages })}\n`);
  });
  const source = { name: 'file', size: 0, open: () => Readable.from([Buffer.concat(lines)]) };
  const origins = [];
  for await (const { parts } of readBatches([source], { drop: [] }, () => {})) {
    origins.push(parts.map(({ origin }) => origin));
  }
  expect(origins).toEqual([
    ['file:1', 'file:2'],
    ['file:3', 'file:4'],
  ]);
});
