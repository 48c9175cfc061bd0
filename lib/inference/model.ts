import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import type { Tokenizer } from '@huggingface/tokenizers';
import { codeOf, messageOf, OutageError } from '../domain/errors.ts';
import { modelFile } from './files.ts';

const WEIGHTS = ['onnx/model_quantized.onnx', 'onnx/model.onnx', 'model_quantized.onnx', 'model.onnx'];

export class ModelUnavailableError extends OutageError {}

/** A transformer encoder in ONNX form, with its tokenizer. */
export interface Model {
  /** A hash of the weights. */
  readonly fingerprint: string;
  readonly tokenizer: Tokenizer;
  /** The model's `config.json`, which holds `id2label` for a classifier. */
  readonly config: Readonly<Record<string, unknown>>;
  /**
   * The model's first output for one sequence of token ids: `width` numbers a token. Sequences are not batched,
   * because a quantised model scales by the whole batch, so a text's result would depend on its neighbours.
   */
  run(ids: readonly number[]): Promise<{ readonly values: Float32Array; readonly width: number }>;
}

async function open(model: string): Promise<Model> {
  const readJson = async (file: string) => JSON.parse(await readFile(await modelFile(model, [file]), 'utf8'));
  const config = await readJson('config.json');
  const weights = await readFile(await modelFile(model, WEIGHTS));
  const { Tokenizer } = await import('@huggingface/tokenizers');
  const tokenizer = new Tokenizer(await readJson('tokenizer.json'), await readJson('tokenizer_config.json'));
  // Pinned to 1.17.0, because later releases download GPU libraries while they install. It ships no types of its own.
  const { InferenceSession, Tensor }: typeof import('onnxruntime-common') = createRequire(import.meta.url)(
    'onnxruntime-node',
  );
  const session = await InferenceSession.create(weights, {
    intraOpNumThreads: Math.ceil(availableParallelism() / 2),
    logSeverityLevel: 3,
  });
  return {
    fingerprint: createHash('sha256').update(weights).digest('hex').slice(0, 16),
    tokenizer,
    config,
    async run(ids) {
      // The runtime works on this thread and never returns to the event loop, where a server's other requests wait.
      await setImmediate();
      const feeds = session.inputNames.map((name) => {
        const values = name === 'input_ids' ? ids : ids.map(() => (name === 'attention_mask' ? 1 : 0));
        return [name, new Tensor('int64', BigInt64Array.from(values, BigInt), [1, ids.length])];
      });
      const output = (await session.run(Object.fromEntries(feeds)))[session.outputNames[0] as string];
      return { values: output?.data as Float32Array, width: output?.dims.at(-1) as number };
    },
  };
}

/** `model` is a folder, or a name on Hugging Face that is downloaded on first use. */
export async function loadModel(model: string): Promise<Model> {
  try {
    return await open(model);
  } catch (error) {
    const code = error instanceof Error ? codeOf(error.cause) : undefined;
    throw new ModelUnavailableError(`Cannot load the model ${model}: ${messageOf(error)}${code ? ` (${code})` : ''}.`);
  }
}
