// The manual names only what exists.
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { Command } from 'commander';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { COMMANDS } from '../../cli/commands.ts';
import { configSchema } from '../../lib/config/schema.ts';
import { packagePath } from '../../lib/domain/package.ts';
import { codeBlocks, docText, PAGES } from '../support/docs.ts';

const GLOBAL_OPTIONS = ['--data', '--config', '--json', '--help'];

const program = new Command('goldpan');
for (const { name, load } of COMMANDS) (await load()).define(program.command(name));

const captured = (text, pattern) => [...text.matchAll(pattern)].map(([, part]) => part);

/** The words of a command line that name no command or option. Capitals stand for what the reader fills in. */
function unknownWords(line) {
  const words = line.replace(/"[^"]*"|'[^']*'|--data \S+/g, '').match(/\S+/g) ?? [];
  let command = program;
  while (command.commands.length > 0 && /^[a-z]/.test(words[0] ?? '')) {
    const name = words.shift();
    command = command.commands.find((one) => one.name() === name);
    if (!command) return [name];
  }
  const known = [...GLOBAL_OPTIONS, ...command.options.map(({ long }) => long)];
  return words.filter((word) => word.startsWith('--') && !known.includes(word));
}

function leadsSomewhere(page, link) {
  const [file, anchor] = link.split('#');
  const path = packagePath('docs', dirname(page), file || basename(page));
  if (!anchor || !existsSync(path)) return existsSync(path);
  const headings = captured(readFileSync(path, 'utf8'), /^#+ (.*)/gm);
  return headings.some(
    (heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-') === anchor,
  );
}

test('a slip in a command line is noticed', () => {
  expect(['dataset freze core', 'ingest a.jsonl --rate 1', 'case new --turn 2'].flatMap(unknownWords)).toEqual([
    'freze',
    '--rate',
  ]);
});

describe.each(PAGES)('%s', (page) => {
  const text = docText(page);

  test('uses commands and options that exist', () => {
    const inBlocks = captured(
      codeBlocks(page, 'sh').join('').replaceAll('\\\n', ''),
      /(?:^|npx |\| )goldpan ([^#|;&\n]*)/gm,
    );
    expect([...inBlocks, ...captured(text, /`goldpan ([^`]*)`/g)].flatMap(unknownWords)).toEqual([]);
  });

  test('has links and paths that lead somewhere', () => {
    expect(captured(text, /\]\((?!https?:)([^)]+)\)/g).filter((link) => !leadsSomewhere(page, link))).toEqual([]);
    const paths = captured(text, /`((?:\.ci|cli|deploy|evals|lib|schemas|scripts|services|test|web)\/[\w./-]+)/g);
    expect(paths.filter((path) => !existsSync(packagePath(path)))).toEqual([]);
  });

  const settings = codeBlocks(page, 'yaml').filter((code) => /^\w+/.exec(code)?.[0] in configSchema.shape);
  test.for(settings)('shows a config that loads (%#)', (code) => {
    expect(configSchema.safeParse(parse(code)).error).toBeUndefined();
  });
});
