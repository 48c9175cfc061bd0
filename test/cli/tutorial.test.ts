import { expect, test } from 'vitest';
import { packagePath } from '../../lib/domain/package.ts';
import { checkTutorial } from '../../scripts/check-tutorial.ts';
import { codeBlocks } from '../support/docs.ts';

test('the tutorial works as written, and prints what it shows', () => {
  expect(checkTutorial(packagePath('.'))).toBe(codeBlocks('tutorial.md', 'text').length);
});

const block = (language, code) => `\`\`\`${language}\n${code}\n\`\`\`\n`;

test.for([
  ['another output', block('sh', 'echo 2 passed') + block('text', '1 passed'), /The command printed/],
  ['a line that it does not show', block('sh', 'echo a; echo b') + block('text', 'a'), /The command printed/],
  ['a failing command', block('sh', 'false\ntrue'), /status 1, not 0/],
  ['a missing failure', block('sh', 'true # exits with status 1'), /status 0, not 1/],
  ['an edit that fits nowhere', block('sh', 'echo a >f') + block('diff', '--- f\n-b\n+c'), /exactly once/],
])('the check notices %s', ([, page, message]) => {
  expect(() => checkTutorial(packagePath('.'), page)).toThrow(message);
});
