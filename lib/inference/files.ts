import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

/** How long a hub may be silent. Commands that can do without a model must not wait for one that is unreachable. */
const SILENCE_SECONDS = { atFirst: 5, onceHeard: 60 };
let hubWasHeard = false;

/** Downloaded models and what was computed with them. Safe to delete. */
export function cacheFolder(): string {
  return process.env.GOLDPAN_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'goldpan');
}

/** Other processes share the cache, so a file appears whole or not at all. */
export async function writeToCache(path: string, content: Uint8Array): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const partial = `${path}.${randomUUID()}.part`;
  await writeFile(partial, content);
  await rename(partial, path);
}

/** Undefined for a file that the hub lacks. A slow download goes on for as long as bytes keep coming. */
async function fetchWhileAlive(url: string): Promise<Buffer | undefined> {
  const controller = new AbortController();
  const allow = (seconds: number): NodeJS.Timeout =>
    setTimeout(() => controller.abort(new Error(`the model hub was silent for ${seconds} seconds`)), seconds * 1000);
  let timer = allow(hubWasHeard ? SILENCE_SECONDS.onceHeard : SILENCE_SECONDS.atFirst);
  try {
    const response = await fetch(url, { signal: controller.signal });
    hubWasHeard = true;
    clearTimeout(timer);
    timer = allow(SILENCE_SECONDS.onceHeard);
    if (!response.ok) {
      await response.body?.cancel();
      if (response.status === 404) return undefined;
      throw new Error(`the model hub answered ${response.status}`);
    }
    const chunks: Uint8Array[] = [];
    for await (const chunk of response.body ?? []) {
      chunks.push(chunk);
      timer.refresh();
    }
    return Buffer.concat(chunks);
  } finally {
    clearTimeout(timer);
  }
}

async function download(model: string, file: string, to: string): Promise<boolean> {
  if (/^(1|true|yes|on)$/i.test(process.env.HF_HUB_OFFLINE ?? '')) throw new Error('HF_HUB_OFFLINE forbids a download');
  const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const bytes = await fetchWhileAlive(`${hub}/${model}/resolve/main/${file}`);
  if (bytes) await writeToCache(to, bytes);
  return bytes !== undefined;
}

/** The path of the first of `choices` that a model has. `model` is a folder, or else a name on Hugging Face. */
export async function modelFile(model: string, choices: readonly string[]): Promise<string> {
  const isRemote = HUB_NAME.test(model) && !existsSync(model);
  const folder = isRemote ? join(cacheFolder(), 'models', model) : model;
  const present = choices.find((file) => existsSync(join(folder, file)));
  if (present) return join(folder, present);
  for (const file of isRemote ? choices : []) {
    if (await download(model, file, join(folder, file))) return join(folder, file);
  }
  throw new Error(`found no ${choices.join(' or ')}`);
}
