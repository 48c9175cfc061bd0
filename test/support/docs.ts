import { readdirSync, readFileSync } from 'node:fs';
import { packagePath } from '../../lib/domain/package.ts';

export const PAGES = ['../README.md', ...readdirSync(packagePath('docs')).filter((name) => name.endsWith('.md'))];

export const docText = (page) => readFileSync(packagePath('docs', page), 'utf8');

/** The fenced blocks of one language in a page of the manual. */
export const codeBlocks = (page, language) =>
  [...docText(page).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, 'gms'))].map(([, code]) => code);
