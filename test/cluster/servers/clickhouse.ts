import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../../lib/domain/package.ts';
import { freePort, type Server, startServer } from './process.ts';

/** Each as it stands between `GRANT` and `TO` in the manual. */
export const documentedGrants = (): string[] =>
  readFileSync(packagePath('docs/cluster.md'), 'utf8').match(/(?<=^GRANT ).*(?= TO goldpan;$)/gm) ?? [];

/** The front begins each session with `USE`, and hands rows to the engine in a file. */
const GRANTS_OF_THE_FRONT = ['SHOW DATABASES ON default.*', 'READ ON FILE'];

export interface EngineSettings {
  readonly grants?: readonly string[];
  /** The size over which the engine refuses to drop a table or a partition. */
  readonly dropLimit?: number;
}

/** Writes a config file for chDB, and gives its path. */
export function configureEngine(folder: string, settings: EngineSettings): string {
  const { grants = documentedGrants(), dropLimit = 50e9 } = settings;
  const path = join(folder, 'engine.xml');
  const queries = [...grants, ...GRANTS_OF_THE_FRONT].map((grant) => `<query>GRANT ${grant}</query>`);
  writeFileSync(
    path,
    `<clickhouse>
      <max_partition_size_to_drop>${dropLimit}</max_partition_size_to_drop>
      <max_table_size_to_drop>${dropLimit}</max_table_size_to_drop>
      <users_config>${path}</users_config>
      <!-- Compiling queries to machine code costs more than it saves on tables this small. -->
      <profiles><default>
        <compile_expressions>0</compile_expressions>
        <compile_aggregate_expressions>0</compile_aggregate_expressions>
        <compile_sort_description>0</compile_sort_description>
      </default></profiles>
      <users><default>
        <password/><profile>default</profile><networks><ip>::/0</ip></networks><grants>${queries.join('')}</grants>
      </default></users>
    </clickhouse>`,
  );
  return path;
}

/**
 * A stand-in for a ClickHouse server: see clickhouse-front.ts. `credentials` is `user:password`.
 * `launcher` is a command that runs the rest of its arguments.
 */
export async function startClickHouse(
  folder: string,
  credentials = '',
  { launcher = [], ...settings }: EngineSettings & { launcher?: readonly string[] } = {},
): Promise<Server> {
  const port = await freePort();
  const address = `http://127.0.0.1:${port}`;
  const front = [process.execPath, '--import', 'tsx', packagePath('test/cluster/servers/clickhouse-front.ts')];
  const args = [join(folder, 'clickhouse'), `${port}`, configureEngine(folder, settings), credentials];
  return startServer(
    { address, command: [...launcher, ...front, ...args], log: join(folder, 'clickhouse.log') },
    async () => (await fetch(`${address}/ping`)).ok,
  );
}
