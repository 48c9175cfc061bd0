const OWN_DATABASES = ['goldpan', 'goldpan_archive', 'goldpan_locks'];
const PRIVILEGES = [
  'SELECT',
  'INSERT',
  'ALTER TABLE',
  'CREATE DATABASE',
  'CREATE TABLE',
  'DROP TABLE',
  'TRUNCATE',
  'OPTIMIZE',
];

/** What Goldpan's user needs on a server. docs/cluster.md has the same, and the tests run with no more than it says. */
const NEEDED: readonly { readonly on: string; readonly privileges: readonly string[] }[] = [
  ...OWN_DATABASES.map((database) => ({ on: `${database}.*`, privileges: PRIVILEGES })),
  { on: 'system.parts', privileges: ['SELECT'] },
  ...['MergeTree', 'ReplacingMergeTree', 'Memory', 'Null'].map((on) => ({ on, privileges: ['TABLE ENGINE'] })),
];

/** Each as it stands between `GRANT` and `TO`. */
export async function findMissingGrants(isGranted: (grant: string) => Promise<boolean>): Promise<string[]> {
  const missing: string[] = [];
  for (const { on, privileges } of NEEDED) {
    const granted = await Promise.all(privileges.map((privilege) => isGranted(`${privilege} ON ${on}`)));
    const lacking = privileges.filter((_, i) => !granted[i]);
    if (lacking.length > 0) missing.push(`${lacking.join(', ')} ON ${on}`);
  }
  return missing;
}

/** The grant that a refusal of the server asks for. The rest of its message may quote the statement. */
export function grantNamedIn(refusal: string): string | undefined {
  const [, privilege = '', on] =
    /necessary to have (?:the )?grant (.+?) (?:ON|on) ([\w*`]+(?:\.[\w*`]+)?)/.exec(refusal) ?? [];
  // A grant for the columns of one query would not do for the next.
  return on && `${privilege.replace(/\(.*?\)| for at least one column/g, '')} ON ${on}`;
}

export function describeMissingGrants(user: string, grants: readonly string[]): string {
  const name = /^\w+$/.test(user) ? user : `\`${user}\``;
  const statements = grants.map((grant) => `GRANT ${grant} TO ${name};`).join(' ');
  return `The ClickHouse user ${user} lacks ${grants.length > 1 ? 'grants' : 'a grant'}. Run as an administrator: ${statements}`;
}
