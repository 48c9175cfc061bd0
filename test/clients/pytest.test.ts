import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../lib/domain/package.ts';
import { caseText, OFFLINE } from '../support/cases.ts';
import { project } from '../support/cli.ts';
import { codeBlocks } from '../support/docs.ts';

const AGENT = `import json, sys
request = json.load(sys.stdin)
print("Yes. " * (100 if request.get("case_id") == "wordy" else 1))`;

test("the manual's pytest recipe and its assertion in Python work as written", () => {
  const { write, path, folder } = project(OFFLINE);
  const [recipe, check] = codeBlocks('python.md', 'python');
  const [config, assertions] = codeBlocks('python.md', 'yaml');
  write('test_gate.py', recipe);
  write('checks/brief.py', check);
  write('goldpan.yaml', config);
  write('agent.py', AGENT);
  for (const id of ['brief', 'wordy']) {
    write(`cases/${id}.yaml`, `${caseText(id, { assertions: undefined })}\n${assertions}`);
  }
  mkdirSync(path('node_modules/.bin'), { recursive: true });
  symlinkSync(packagePath('dist/cli/main.js'), path('node_modules/.bin/goldpan'));

  const env = { ...process.env, PATH: `${packagePath('.cache/clients/bin')}:${process.env.PATH}` };
  const { stdout } = spawnSync('pytest', ['--color=no'], { cwd: folder, env, encoding: 'utf8' });
  expect(stdout).toMatch(/test_case\[wordy\].*100 words.*1 failed, 1 passed/s);
});
