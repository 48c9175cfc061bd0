// Follows docs/tutorial.md as a reader would, in an empty project, and fails where the page and the product differ.
// Usage: tsx scripts/check-tutorial.ts PACKAGE, where PACKAGE is a built clone or an installed node_modules/goldpan.
//
// The language of a fenced block says what to do with it:
//   sh    is run. It must succeed, unless it ends in a comment such as "# exits with status 1".
//   text  is the output of the block before it.
//   diff  is an edit to the file that its first line names.
//   bash  installs the package. A link to PACKAGE takes its place, which is what npm makes of a folder.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Each store has its own pseudonyms, so only their categories can be compared. */
const withoutPseudonyms = (text: string): string => text.replace(/\b([A-Z]+)_[a-z]{10}\b/g, '$1');

/** A command says how far it is only on a slow machine. */
const PROGRESS = /^(?:[\d,]+ records? read|\d+ of \d+ trials: .*)\n/gm;

/** `...` matches any text, over any number of lines. */
function matchesOutput(shown: string, output: string): boolean {
  const parts = withoutPseudonyms(shown.trim())
    .split(/\n?\.\.\.\n?/)
    .map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  return new RegExp(`^${parts.join('.*?')}$`, 's').test(withoutPseudonyms(output.replace(PROGRESS, '').trim()));
}

/** Runs the commands in a new shell, which inherits what the earlier ones exported. */
function runCommands(project: string, commands: string): string {
  const script = `exec 2>&1; . ./.exports; set -e\n${commands}export -p >.exports`;
  const { status, stdout } = spawnSync('bash', ['-c', script], { cwd: project, encoding: 'utf8', timeout: 100_000 });
  const expected = Number(/# exits with status (\d)\n$/.exec(commands)?.[1] ?? 0);
  if (status !== expected) throw new Error(`${commands}exited with status ${status}, not ${expected}:\n${stdout}`);
  return stdout;
}

/** Hunks have no line numbers, since a reader finds the place by its text. */
function applyDiff(project: string, diff: string): void {
  const [, name = '', hunks = ''] = /^--- (.*?)\n(.*)/s.exec(diff) ?? [];
  let text = readFileSync(join(project, name), 'utf8');
  for (const hunk of hunks.split('@@\n')) {
    const before = hunk.replace(/^\+.*\n/gm, '').replace(/^./gm, '');
    const after = hunk.replace(/^-.*\n/gm, '').replace(/^./gm, '');
    const around = text.split(before);
    if (around.length !== 2) throw new Error(`${name} does not hold these lines exactly once:\n${before}`);
    text = around.join(after);
  }
  writeFileSync(join(project, name), text);
}

function linkPackage(project: string, packageFolder: string): void {
  const { bin } = JSON.parse(readFileSync(join(packageFolder, 'package.json'), 'utf8'));
  mkdirSync(join(project, 'node_modules/.bin'), { recursive: true });
  symlinkSync(resolve(packageFolder), join(project, 'node_modules/goldpan'));
  symlinkSync(join('../goldpan', bin.goldpan), join(project, 'node_modules/.bin/goldpan'));
}

/** Throws at the first difference. Returns the number of outputs that it compared. */
export function checkTutorial(
  packageFolder: string,
  page: string = readFileSync(join(packageFolder, 'docs/tutorial.md'), 'utf8'),
): number {
  const project = mkdtempSync(join(tmpdir(), 'goldpan-tutorial-'));
  let output = '';
  let compared = 0;
  try {
    writeFileSync(join(project, '.exports'), '');
    for (const [, language, code = ''] of page.matchAll(/^```(\w*)\n(.*?)^```/gms)) {
      if (language === 'bash') linkPackage(project, packageFolder);
      else if (language === 'sh') output = runCommands(project, code);
      else if (language === 'diff') applyDiff(project, code);
      else if (language !== 'text') throw new Error(`A block in the language "${language}" cannot be checked.`);
      else if (matchesOutput(code, output)) compared++;
      else throw new Error(`The tutorial shows:\n${code}\nThe command printed:\n${output}`);
    }
    return compared;
  } finally {
    rmSync(project, { recursive: true, force: true });
  }
}

if (realpathSync(process.argv[1] ?? '.') === fileURLToPath(import.meta.url)) {
  console.log(`The tutorial works, and its ${checkTutorial(process.argv[2] ?? '.')} outputs match.`);
}
