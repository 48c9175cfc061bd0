import { resolve } from 'node:path';
import { Worker } from 'node:worker_threads';
import { messageOf } from '../../../lib/domain/errors.ts';
import { exactJson } from '../../../lib/domain/long-integers.ts';
import { packagePath } from '../../../lib/domain/package.ts';
import { CallError } from '../../../lib/http/post.ts';

// What passes between Goldpan and the thread that holds a user's module.

export type ToWorker =
  | { readonly type: 'call'; readonly id: number; readonly name: string; readonly input: unknown }
  | { readonly type: 'tool_result'; readonly toolId: number; readonly result?: unknown; readonly refusal?: string };

export type FromWorker =
  /** Each export's value if it is a boolean, and otherwise its type. */
  | { readonly type: 'loaded'; readonly exports: Record<string, string | boolean> }
  | { readonly type: 'returned'; readonly id: number; readonly json: string }
  | { readonly type: 'threw'; readonly id: number; readonly message: string }
  | {
      readonly type: 'tool_call';
      readonly id: number;
      readonly toolId: number;
      readonly name: string;
      readonly given: string;
    };

export type ToolHandler = (name: string, given: unknown) => unknown;

/** Loading may compile a large project, so it does not count against a trial's time-out. */
const LOAD_TIMEOUT_MS = 120_000;

interface Pending {
  readonly callTool: ToolHandler | undefined;
  settle(outcome: CallError | { json: string }): void;
}

/**
 * A user's module in a thread of its own, where a busy loop, a crash or `process.exit` costs only the calls in flight.
 * What it prints is unfiltered, and is discarded.
 */
class ModuleThread {
  readonly loaded: Promise<Record<string, string | boolean>>;
  /** The thread has ended or timed out, and takes no further calls. */
  isDead = false;

  readonly #path: string;
  readonly #worker: Worker;
  readonly #pending = new Map<number, Pending>();
  readonly #outbox: ToWorker[] = [];
  #lastId = 0;

  constructor(path: string) {
    this.#path = path;
    const script = packagePath('dist/evals/runner/modules/worker.js');
    this.#worker = new Worker(script, { workerData: resolve(path), stdout: true, stderr: true });
    this.#worker.stdout.resume();
    this.#worker.stderr.resume();
    this.loaded = new Promise((ready, fail) => {
      const timer = setTimeout(() => void this.stop(), LOAD_TIMEOUT_MS);
      const end = (error: CallError): void => {
        this.isDead = true;
        clearTimeout(timer);
        fail(error);
        for (const pending of this.#pending.values()) pending.settle(error);
      };
      this.#worker.on('error', (error) => end(new CallError(`${path} crashed`, { said: messageOf(error) })));
      this.#worker.on('exit', (status) => end(new CallError(`${path} ended with status ${status}`)));
      this.#worker.on('message', (message: FromWorker) => {
        if (message.type !== 'loaded') return this.#receive(message);
        clearTimeout(timer);
        ready(message.exports);
      });
    });
  }

  /**
   * Batches the messages of one event-loop turn, since waking the thread costs more than a quick agent's answer. They
   * go as JSON, since structured cloning would let two trials share an object.
   */
  #send(message: ToWorker): void {
    if (this.#outbox.push(message) === 1)
      setImmediate(() => this.#worker.postMessage(exactJson(this.#outbox.splice(0))));
  }

  #receive(message: Exclude<FromWorker, { type: 'loaded' }>): void {
    const pending = this.#pending.get(message.id);
    if (message.type === 'tool_call') {
      const { toolId, name, given } = message;
      try {
        if (!pending?.callTool) throw new Error('The trial is over.');
        this.#send({ type: 'tool_result', toolId, result: pending.callTool(name, given) });
      } catch (error) {
        this.#send({ type: 'tool_result', toolId, refusal: messageOf(error) });
      }
    } else if (message.type === 'threw') {
      pending?.settle(new CallError(`${this.#path} threw`, { said: message.message }));
    } else pending?.settle(message);
  }

  /** Only once `loaded` has resolved. */
  call(name: string, input: unknown, timeoutMs: number, callTool?: ToolHandler): Promise<unknown> {
    return new Promise((done, fail) => {
      const id = ++this.#lastId;
      const settle: Pending['settle'] = (outcome) => {
        clearTimeout(timer);
        this.#pending.delete(id);
        if (this.isDead && this.#pending.size === 0) void this.stop();
        if (outcome instanceof CallError) fail(outcome);
        else done(JSON.parse(outcome.json));
      };
      const timer = setTimeout(() => {
        this.isDead = true;
        settle(new CallError(`${this.#path} timed out after ${timeoutMs / 1000} s`));
      }, timeoutMs);
      this.#pending.set(id, { callTool, settle });
      this.#send({ type: 'call', id, name, input });
    });
  }

  async stop(): Promise<void> {
    await this.#worker.terminate();
  }
}

/** The user's modules of one run. */
export interface Modules {
  /** The module's thread, once it has loaded. A dead thread is replaced. */
  open(path: string): Promise<ModuleThread>;
  close(): Promise<void>;
}

export function createModules(): Modules {
  const current = new Map<string, ModuleThread>();
  const all: ModuleThread[] = [];
  return {
    async open(path) {
      let thread = current.get(path);
      if (!thread || thread.isDead) {
        thread = new ModuleThread(path);
        current.set(path, thread);
        all.push(thread);
      }
      await thread.loaded;
      return thread;
    },
    async close() {
      await Promise.all(all.map((thread) => thread.stop()));
    },
  };
}
