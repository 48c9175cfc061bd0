import { z } from 'zod';
import type { Config } from '../../lib/config/schema.ts';
import type { Store } from '../../lib/store/open.ts';

/** What a tool is given for one call. */
export interface Call {
  readonly store: Store;
  /** As it was when the server started, with the store's privacy policy. */
  readonly config: Config;
  /** Aborted when the client cancels the call or goes away. */
  readonly signal: AbortSignal;
  progress(done: number, total: number): void;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  /** Written for the model that calls it. */
  readonly description: string;
  /** Strict, so that a field which would be ignored is refused. */
  readonly input: Input;
  /** `runs` reaches the agent under test. */
  readonly effect: 'reads' | 'writes' | 'runs';
  answer(call: Call, input: z.output<Input>): Promise<object>;
}

export const tool = <Input extends z.ZodObject>(definition: Tool<Input>): Tool => definition;

export const limit = (usual: number, most: number) => z.int().min(1).max(most).default(usual);
export const offset = z.int().min(0).max(1e7).default(0).describe('How many to pass over.');

/** The most characters of trace or case text in one answer. Clients cut off or refuse much longer ones. */
export const PAGE_CHARACTERS = 40_000;
