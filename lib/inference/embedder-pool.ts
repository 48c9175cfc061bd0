// Embeds many texts away from the main thread. It uses processes, because this release of ONNX Runtime cannot be
// loaded by two threads of one process, and because a process that ends gives the model's memory back.
import { type ChildProcess, fork } from 'node:child_process';
import { packagePath } from '../domain/package.ts';
import { ModelUnavailableError } from './model.ts';

interface Embedded {
  readonly fingerprint: string;
  /** Undefined for a text that the model cannot read. */
  readonly vectors: (Float32Array | undefined)[];
}

export type Reply = Embedded | { readonly error: string };

export interface EmbedderPool {
  readonly fingerprint: string;
  /** One call at a time. */
  embed(texts: readonly string[]): Promise<Embedded['vectors']>;
  /** Ends the processes. They start again when they are needed. */
  rest(): void;
}

/** Fewer texts do not earn back the start of another process. */
const TEXTS_A_PROCESS = 20;

function ask(child: ChildProcess, texts: readonly string[]): Promise<Embedded> {
  return new Promise((resolve, reject) => {
    function settle(reply: Reply): void {
      child.off('message', settle).off('exit', ended).off('error', ended);
      if ('error' in reply) reject(new ModelUnavailableError(reply.error));
      else resolve(reply);
    }
    const ended = (): void => settle({ error: 'The process of the embedding model ended early.' });
    child.on('message', settle).on('exit', ended).on('error', ended).send(texts);
  });
}

/** Resolves once the model has loaded. `signal` ends the processes, and with them a download. */
export async function openEmbedderPool(model: string, size: number, signal?: AbortSignal): Promise<EmbedderPool> {
  const children: ChildProcess[] = [];
  const script = packagePath('dist/lib/inference/embedder-process.js');

  function childAt(index: number): ChildProcess {
    if (!children[index]?.connected) {
      children[index] = fork(script, [model], {
        serialization: 'advanced',
        execArgv: [],
        stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
        signal,
      });
      // An idle process that fails is started again.
      children[index].on('error', () => {});
    }
    return children[index];
  }

  function rest(): void {
    for (const child of children.splice(0)) child.kill();
  }

  function restAndThrow(error: unknown): never {
    rest();
    throw error;
  }

  async function embed(texts: readonly string[]): Promise<Embedded['vectors']> {
    const length = Math.max(TEXTS_A_PROCESS, Math.ceil(texts.length / size));
    const replies = Array.from({ length: Math.ceil(texts.length / length) }, (_, index) =>
      ask(childAt(index), texts.slice(index * length, (index + 1) * length)),
    );
    return (await Promise.all(replies).catch(restAndThrow)).flatMap(({ vectors }) => vectors);
  }

  const { fingerprint } = await ask(childAt(0), []).catch(restAndThrow);
  return { fingerprint, embed, rest };
}
