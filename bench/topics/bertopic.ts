import { packagePath } from '../../lib/domain/package.ts';
import { execute } from '../support/commands.ts';
import { pythonWith } from '../support/peers.ts';
import type { Timed } from '../support/timing.ts';

const VERSION = '0.17.3';
export const BERTOPIC = `BERTopic ${VERSION}`;

/** PyTorch comes from conda-forge, since PyPI's build brings gigabytes of GPU libraries. */
export const installBertopic = (): Promise<string> =>
  pythonWith([`bertopic==${VERSION}`], ['python=3.11', 'pip', 'pytorch-cpu']);

/** One process groups each list of texts in turn. The outer time includes its start. */
export async function bertopic(
  sets: readonly (readonly string[])[],
): Promise<Timed<{ results: Timed<{ topics: number[] }>[] }>> {
  const command = [await installBertopic(), packagePath('bench/topics/peer.py')];
  const { output, seconds } = await execute(command, { input: JSON.stringify(sets) });
  return { results: JSON.parse(output), seconds };
}
