import { creator } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import type { Span } from '../../../lib/privacy/types.ts';
import type { Scanner } from './scanner.ts';

// The rules run without secretlint's engine, whose profiler keeps a record of every call and searches them all on each.
// Its comment rule is left out too: stored text must not be able to switch the scanner off.
const rules = creator.rules.filter(({ meta }) => meta.type === 'scanner');

export const secrets: Scanner = {
  name: 'secretlint',
  async scan(content) {
    const spans: Span[] = [];
    if (!/[\w/+-]{20}|:\/\/|PRIVATE KEY/.test(content)) return spans;
    const context = {
      createTranslator: () => () => '',
      report: ({ range: [start, end] }: { range: [number, number] }) => spans.push({ start, end, category: 'secret' }),
    };
    const source = { content, ext: '.txt', filePath: 'stored.txt', contentType: 'text' };
    for (const rule of rules)
      await rule.create(context as unknown as SecretLintRuleContext, {}).file?.(source as SecretLintSourceCode);
    return spans;
  },
};
