import { packagePath } from '../../lib/domain/package.ts';
import { execute } from '../support/commands.ts';
import { pythonWith } from '../support/peers.ts';
import type { Timed } from '../support/timing.ts';

const VERSION = '1.10.0';
export const DATASKETCH = `datasketch ${VERSION}`;

export async function datasketch(texts: readonly string[], threshold: number): Promise<Timed<{ clusters: number[] }>> {
  const command = [
    await pythonWith([`datasketch==${VERSION}`]),
    packagePath('bench/similarity/peer.py'),
    `${threshold}`,
  ];
  return JSON.parse((await execute(command, { input: JSON.stringify(texts) })).output);
}
