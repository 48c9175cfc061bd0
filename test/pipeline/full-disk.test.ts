/** @module-tag large */
import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, statSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { MEGABYTE } from '../../lib/domain/limits.ts';
import { freePort, launch } from '../cluster/servers/process.ts';
import { MAIN, project } from '../support/cli.ts';
import { send, soon } from '../support/serve.ts';
import { CAN_MAKE_DISKS, smallDisk } from '../support/small-disk.ts';
import { trace } from '../support/traces.ts';

test.runIf(CAN_MAKE_DISKS)(
  'on a full disk serve is not ready, and it resumes by itself',
  async ({ onTestFinished }) => {
    const cli = project();
    const [disk, port] = [smallDisk(cli.path('disk')), await freePort()];
    // The log is on the full disk too.
    const withLog = ['sh', '-c', 'exec "$@" 2>disk/log', 'sh'];
    const command = [process.execPath, MAIN, 'serve', '--data', 'disk/store', '--port', `${port}`];
    const server = launch([...disk.launcher, ...withLog, ...command], cli.path('log'), { cwd: cli.folder });
    onTestFinished(() => server.kill('SIGKILL'));
    const get = (path) => send(`http://127.0.0.1:${port}${path}`, { method: 'GET' });
    const post = async (id) => (await send(`http://127.0.0.1:${port}/api/traces`, { body: trace(id) })).status;
    await soon(async () => expect((await get('/readyz')).status).toBe(200));

    disk.fill(server.pid);
    // Padded to a whole page, the log cannot take another line.
    const log = `/proc/${server.pid}/root${cli.path('disk/log')}`;
    appendFileSync(log, ' '.repeat(4096 - statSync(log).size));
    await soon(async () => expect((await get('/readyz')).json).toEqual({ status: 'waiting', waiting_for: ['disk'] }));
    expect((await get('/metrics')).text).toContain('goldpan_outage{dependency="disk"} 1');
    expect([await post('refused'), (await get('/healthz')).status]).toEqual([503, 200]);

    disk.free(server.pid);
    expect(await post('stored')).toBe(200);
    await soon(async () => expect((await get('/readyz')).status).toBe(200));
  },
);

test.runIf(CAN_MAKE_DISKS)('with no room to rewrite a table, forget says so, and the store still opens', async () => {
  const cli = project();
  const noise = () => ({ metadata: { noise: randomBytes(3 * MEGABYTE).toString('base64') } });
  cli.write('goldpan.yaml', 'sampling: { success_rate: 0 }');
  cli.write('traces.json', JSON.stringify(['a', 'b'].map((id) => trace(id, noise()))));
  const script = `goldpan() { "${process.execPath}" "${MAIN}" --data disk/store "$@"; }
    goldpan ingest traces.json >/dev/null
    head -c 35m /dev/zero >disk/filler
    goldpan forget --trace a; echo "forget $?"
    goldpan sql 'SELECT 1 AS open'
    rm disk/filler
    goldpan sql 'SELECT trace_id FROM trace_facts'`;
  const [launcher, ...args] = smallDisk(cli.path('disk')).launcher;
  const { stdout, stderr } = await promisify(execFile)(launcher, [...args, 'sh', '-c', `exec </dev/null; ${script}`], {
    cwd: cli.folder,
  });
  expect(stdout).toBe('forget 3\n{"open":1}\n{"trace_id":"b"}\n');
  expect(stderr).toMatch(/needs \d+ MB free.*\n.*Could not finish an erasure/);
});
