import { existsSync } from 'node:fs';
import { UsageError } from '../../../lib/domain/errors.ts';
import type { Modules } from '../modules/modules.ts';
import { agentTarget } from './agent.ts';
import type { Limits, Target } from './target.ts';

export async function moduleTarget(path: string, modules: Modules, limits: Limits): Promise<Target> {
  if (!existsSync(path)) throw new UsageError(`There is no module ${path}.`);
  const open = () => modules.open(path);
  const exported = await (await open()).loaded;
  if (exported.default !== 'function') throw new UsageError(`The default export of ${path} must be a function.`);
  return agentTarget(
    {
      description: path,
      isMocked: async () => exported.usesGoldpanMocks === true,
      prepare: open,
      send: async (request, callTool) =>
        (await open()).call('default', request, limits.timeout_seconds * 1000, callTool),
      close: async () => {},
    },
    limits,
  );
}
