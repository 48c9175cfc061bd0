import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '../../../lib/domain/package.ts';

const POM = packagePath('test/cluster/servers/pom.xml');

/** Small and quick to start, which matters more here than peak speed. */
export const JAVA = ['java', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1', '-Djava.net.preferIPv4Stack=true'];

/** The folder of Kafka's and the registry's jars, which Maven fetches on first use. */
export function javaServers(): string {
  const version = createHash('sha256').update(readFileSync(POM)).digest('hex').slice(0, 8);
  const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'goldpan', `servers-${version}`);
  const complete = join(folder, 'complete');
  if (existsSync(complete)) return folder;
  console.error(`Fetching Kafka and the schema registry into ${folder}. This needs Java 17 and Maven.`);
  execFileSync('mvn', ['--quiet', '--batch-mode', '--file', POM, `-Dservers=${folder}`], { stdio: ['ignore', 2, 2] });
  writeFileSync(complete, '');
  return folder;
}
