// promptfoo, on the newer Node.js that it needs.
import { delimiter, join } from 'node:path';
import { execute } from './commands.ts';
import { fromCondaForge, installed } from './peers.ts';

export const PROMPTFOO_VERSION = '0.126.0';

const environmentOf = (home: string): NodeJS.ProcessEnv => ({
  PATH: join(home, 'node/bin') + delimiter + process.env.PATH,
  PROMPTFOO_DISABLE_TELEMETRY: '1',
  PROMPTFOO_DISABLE_UPDATE: '1',
  PROMPTFOO_DISABLE_SHARING: '1',
  // A failed test is a result, and no fault of the command.
  PROMPTFOO_FAILED_TEST_EXIT_CODE: '1',
});

async function install(home: string): Promise<void> {
  if (Number.parseInt(process.versions.node, 10) < 24) await fromCondaForge(join(home, 'node'), ['nodejs>=24']);
  const npm = ['npm', 'install', '--prefix', home, '--no-audit', '--ignore-scripts', `promptfoo@${PROMPTFOO_VERSION}`];
  await execute(npm, { env: environmentOf(home) });
}

interface Where {
  readonly cwd: string;
  /** The folder for promptfoo's own database. */
  readonly store: string;
  /** 1 allows failed tests. */
  readonly status?: number;
}

export async function installPromptfoo(): Promise<(args: string[], where: Where) => ReturnType<typeof execute>> {
  const home = await installed(`promptfoo@${PROMPTFOO_VERSION}`, install);
  return (args, { store, ...where }) =>
    execute([join(home, 'node_modules/.bin/promptfoo'), ...args], {
      ...where,
      env: { ...environmentOf(home), PROMPTFOO_CONFIG_DIR: store },
    });
}
