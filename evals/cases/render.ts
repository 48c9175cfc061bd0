import { Document, isMap, isScalar, visit } from 'yaml';
import { type Case, caseHash, caseSchema } from '../../lib/domain/case.ts';
import { type CaseFile, describeProblems, lineFinder, parseCase } from './files.ts';

/**
 * Long lines stay whole, so that a change of one word is a change of one line.
 * The library garbles a block of nothing but white space, and blank lines in quotes that run over several lines.
 */
export function yamlText(document: Document): string {
  visit(document, {
    Scalar(_key, node) {
      if (typeof node.value === 'string' && /^\s+$/.test(node.value)) node.type = 'QUOTE_DOUBLE';
    },
  });
  return document.toString({
    lineWidth: 0,
    blockQuote: 'literal',
    flowCollectionPadding: false,
    doubleQuotedMinMultiLineLength: Number.POSITIVE_INFINITY,
  });
}

/** What a reviewer writes comes first, and what was recorded last. */
const FIRST = [
  'id',
  'created',
  'failure_mode',
  'severity',
  'tier',
  'tags',
  'dependencies',
  'retired',
  'origin',
] as const;

const HINTS: Readonly<Record<string, string>> = {
  expected: ' What a correct response does, in your own words: answer, behavior, must_mention, must_not.',
  assertions: ' At least one, such as {kind: no_tool_called, tool: NAME} or {kind: llm_judge, rubric: TEXT}.',
};

const isEmpty = (value: unknown): boolean => typeof value === 'object' && Object.keys(value ?? {}).length === 0;
const withoutEmpty = (fields: object): object =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined && !isEmpty(value)));

/** A field that a reviewer must still fill in is written as a blank. */
export function renderCase(content: Case): string {
  const { origin, expected, assertions, input, context, ...rest } = content;
  const {
    source,
    reviewed_by = null,
    reviewed_at = null,
    reason = null,
    policy,
    policy_version = null,
    ...provenance
  } = origin;
  const fields = {
    ...Object.fromEntries(FIRST.map((name) => [name, undefined])),
    ...withoutEmpty(rest),
    failure_mode: content.failure_mode ?? null,
    severity: content.severity ?? null,
    origin: { source, reviewed_by, reviewed_at, reason, policy, policy_version, ...provenance },
    expected,
    assertions,
    input,
    context: {
      ...context,
      ...Object.fromEntries(
        (['retrieved_chunks', 'tools', 'tool_mocks'] as const)
          .filter((name) => isEmpty(context[name]))
          .map((name) => [name, undefined]),
      ),
    },
  };
  // YAML 1.1 readers, such as PyYAML, take an unquoted `no` for false and a date for a date.
  const document = new Document(fields, { aliasDuplicateObjects: false, compat: 'yaml-1.1' });
  for (const { key } of isMap(document.contents) && assertions.length === 0 ? document.contents.items : []) {
    if (isScalar(key)) key.commentBefore = HINTS[String(key.value)];
  }
  return yamlText(document);
}

/** The case that a file with this text holds. The text comes from Goldpan, so a fault in it is a bug. */
export function asFile(file: string, text: string): CaseFile {
  const parsed = parseCase(file, text);
  if (Array.isArray(parsed)) throw new Error(describeProblems(parsed));
  return parsed;
}

/** A whole case from the fields given, as it would be read from a file. */
export function caseOf(fields: object): Case {
  return caseSchema.parse(JSON.parse(JSON.stringify(fields)));
}

export function newFile(file: string, content: Case): CaseFile {
  const text = renderCase(content);
  return { file, text, case: content, hash: caseHash(content), lineOf: lineFinder(text) };
}
