import { packagePath } from '../../lib/domain/package.ts';
import { execute } from '../support/commands.ts';
import { pythonWith } from '../support/peers.ts';
import type { Timed } from '../support/timing.ts';

const VERSION = '0.17.3';
export const BERTOPIC = `BERTopic ${VERSION}`;

export async function bertopic(texts: readonly string[]): Promise<Timed<{ topics: number[]; fitSeconds: number }>> {
  // PyTorch comes from conda-forge, since PyPI's build brings gigabytes of GPU libraries.
  const python = await pythonWith([`bertopic==${VERSION}`], ['python=3.11', 'pip', 'pytorch-cpu']);
  const { output, seconds } = await execute([python, packagePath('bench/topics/peer.py')], {
    input: JSON.stringify(texts),
  });
  return { ...JSON.parse(output), seconds };
}
