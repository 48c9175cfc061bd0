// Exports in the formats of other evaluation tools.

import { Document } from 'yaml';
import type { Case, CaseAssertion } from '../../../lib/domain/case.ts';
import { textOf } from '../../../lib/domain/conversation.ts';
import { asText, isObject, tryJson } from '../../../lib/domain/json.ts';
import type { Message } from '../../../lib/domain/trace.ts';
import { yamlText } from '../../../lib/formats/files/yaml.ts';
import { rubricText } from '../../assertions/rubrics.ts';
import { nameOf } from '../versions.ts';
import { conversationOf, type DatasetFormat, jsonOrLines, metadataOf, questionOf } from './format.ts';

/** promptfoo renders every text as a template, and loads one that starts with `file://` or `package:`. */
function asLiteral(text: string): string {
  return text.replace(/\{(?=[{%#])|#(?=\})|^f(?=ile:\/\/)|^p(?=ackage:)/g, (character) => `{{ "${character}" }}`);
}

const TEXT_KINDS: Readonly<Record<string, string>> = {
  contains: 'contains-all',
  contains_all: 'contains-all',
  contains_any: 'contains-any',
  contains_none: 'not-contains-any',
  not_contains: 'not-contains-any',
};

/** Assertions on tools and retrieval need Goldpan's tool loop, so they go only into the metadata. */
function translate({ kind, ...given }: CaseAssertion, { input, expected }: Case): object[] {
  // promptfoo sees only the first answer of a conversation.
  if (given.turn !== 1 && (given.turn !== undefined || input.follow_ups?.length || input.user)) return [];
  const type = TEXT_KINDS[kind];
  if (type) {
    const value = [given.values ?? given.value].flat().map((phrase) => asLiteral(String(phrase)));
    return [{ type: given.case_sensitive ? type : type.replace('contains', 'icontains'), value }];
  }
  if (kind !== 'llm_judge') return [];
  const rubric = `${rubricText(String(given.rubric))}${expected.answer ? `\nThe expected answer: ${expected.answer}` : ''}`;
  return [{ type: 'llm-rubric', value: asLiteral(rubric), threshold: given.threshold ?? 0.8 }];
}

function assertionsOf(content: Case): object[] {
  const { must_mention = [], must_not = [] } = content.expected;
  const implied = [
    { kind: 'contains_all', values: must_mention },
    { kind: 'contains_none', values: must_not },
  ].filter(({ values }) => values.length > 0);
  return [...content.assertions, ...implied].flatMap((assertion) => translate(assertion, content));
}

/** Within JSON text, an escape hides a template's opening without changing the value. */
const inertJson = (value: unknown): string =>
  JSON.stringify(value).replace(/\{(?=[{%#])|#(?=\})/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`);

/** promptfoo follows every `$ref` and `file://` in a file, in metadata too. A value that holds one goes as JSON text. */
function inertMetadata(metadata: object): object {
  const isFollowed = (value: unknown): boolean => /"\$ref":|"file:\/\//.test(JSON.stringify(value) ?? '');
  return Object.fromEntries(
    Object.entries(metadata).map(([name, value]) => [name, isFollowed(value) ? inertJson(value) : value]),
  );
}

/** A list of tests for promptfoo, whose prompt is then `{{messages}}` or `{{question}}`. */
export const promptfoo: DatasetFormat = {
  name: 'promptfoo',
  caveat({ cases }) {
    const left = cases.filter((one) =>
      one.assertions.some((assertion) => translate(assertion, one).length === 0),
    ).length;
    return left > 0
      ? `In ${left} of the cases, promptfoo will skip assertions other than text and rubrics on the first answer.`
      : undefined;
  },
  encode(version, ending) {
    const tests = version.cases.map((content) => ({
      description: content.id,
      vars: {
        messages: inertJson(conversationOf(content)),
        question: asLiteral(questionOf(content)),
        context: inertJson(content.context.retrieved_chunks),
      },
      assert: assertionsOf(content),
      metadata: inertMetadata(metadataOf(version, content)),
    }));
    if (ending.startsWith('.json')) return jsonOrLines(tests, ending);
    return tests.map((test) => yamlText(new Document([test], { aliasDuplicateObjects: false, compat: 'yaml-1.1' })));
  },
};

const ROLES: Readonly<Record<string, string>> = {
  system: 'system',
  developer: 'system',
  assistant: 'assistant',
  tool: 'tool',
  function: 'tool',
};

/** Inspect refuses null content, and takes a call's arguments as an object. */
function messageOf(message: Message): object {
  const tool_calls = message.tool_calls?.map(({ id = '', function: called }) => {
    const given = tryJson(called?.arguments ?? '');
    return { id, function: called?.name ?? '', arguments: isObject(given) ? given : {}, type: 'function' };
  });
  const { role, tool_call_id, name } = message;
  return { role: ROLES[role] ?? 'user', content: textOf(message), tool_calls, tool_call_id, function: name };
}

/** Samples for Inspect's `json_dataset`. */
export const inspect: DatasetFormat = {
  name: 'inspect',
  encode(version, ending) {
    const samples = version.cases.map((content) => {
      const { answer, behavior, must_mention } = content.expected;
      return {
        id: content.id,
        input: conversationOf(content).map(messageOf),
        target: answer ?? (behavior === undefined ? (must_mention?.join(', ') ?? '') : asText(behavior)),
        metadata: metadataOf(version, content),
      };
    });
    return jsonOrLines(samples, ending);
  },
};

/** One body of Langfuse's `POST /api/public/dataset-items` a line. */
export const langfuse: DatasetFormat = {
  name: 'langfuse',
  encode(version, ending) {
    const datasetName = nameOf(version);
    const items = version.cases.map((content) => ({
      // Langfuse's ids are unique across datasets.
      id: `${datasetName}:${content.id}`,
      datasetName,
      input: { messages: conversationOf(content) },
      expectedOutput: content.expected,
      metadata: metadataOf(version, content),
    }));
    return jsonOrLines(items, ending);
  },
};
