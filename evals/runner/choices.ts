// From what a user names, on the command line or in the config, to the parts of a plan.

import { UsageError } from '../../lib/domain/errors.ts';
import { readTextFile, withNewlines } from '../../lib/formats/files/sources.ts';
import type { RunPlan } from './plan.ts';
import type { TargetSpec } from './targets/open.ts';

export type Choices = Partial<
  Record<'baseUrl' | 'model' | 'agentUrl' | 'command' | 'module' | 'judgeUrl' | 'judgeModel', string | undefined>
>;

export function targetOf({ baseUrl, model, agentUrl, command, module }: Choices): TargetSpec {
  if (baseUrl && !model) throw new UsageError('--base-url needs --model.');
  const given = [
    baseUrl && model && { baseUrl, model },
    agentUrl && { url: agentUrl },
    command && { command },
    module && { module },
  ];
  const [target, another] = given.filter((spec) => typeof spec === 'object');
  if (!target || another) throw new UsageError('Give one target: --base-url, --agent-url, --command or --module.');
  return target;
}

export function judgeOf({ judgeUrl, judgeModel, baseUrl }: Choices): RunPlan['judge'] {
  if (!judgeUrl && !judgeModel) return undefined;
  const url = judgeUrl || baseUrl;
  if (!url || !judgeModel) throw new UsageError('A judge needs both --judge-url and --judge-model.');
  return { baseUrl: url, model: judgeModel };
}

/** Line endings and a byte-order mark are the editor's, and must not change the prompt or its version. */
export async function readPrompt(file: string): Promise<string> {
  return withNewlines(await readTextFile(file));
}
