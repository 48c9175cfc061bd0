import { packagePath } from '../../lib/domain/package.ts';
import type { Span } from '../../lib/privacy/types.ts';
import { execute, goldpan } from '../support/commands.ts';
import { parseLines } from '../support/data.ts';
import { pythonWith } from '../support/peers.ts';
import type { Timed } from '../support/timing.ts';

const VERSION = '2.2.363';
export const PRESIDIO = `Presidio ${VERSION}`;

export type Scanner = (texts: readonly string[]) => Promise<Timed<{ spans: Span[][] }>>;

/** Timed once its model has loaded. */
export const presidio: Scanner = async (texts) => {
  const conda = ['python=3.12', 'pip', 'spacy', 'spacy-model-en_core_web_lg'];
  const python = await pythonWith([`presidio-analyzer==${VERSION}`], conda);
  const { output } = await execute([python, packagePath('bench/privacy/peer.py')], { input: JSON.stringify(texts) });
  return JSON.parse(output);
};

/** The real command, so its time includes starting up and reading the input. */
export const scan: Scanner = async (texts) => {
  const input = texts.map((text, id) => JSON.stringify({ id, text })).join('\n');
  const { seconds, output } = await goldpan(['privacy', 'scan', '-'], { input });
  return { seconds, spans: parseLines<{ spans: Span[] }>(output).map(({ spans }) => spans) };
};
