import { type ChangeEvent, type ReactNode, useRef } from 'react';
import { DEFAULT_TIER } from '../../../lib/domain/case-choices.ts';
import { useShortcut } from '../shell/shortcuts.ts';
import { Field } from '../ui/Field.tsx';
import { AssertionList } from './AssertionList.tsx';
import { Classification } from './Classification.tsx';
import type { CaseForm } from './form.ts';
import type { ToolSources } from './suggestions.ts';

export interface FieldsProps {
  form: CaseForm;
  onChange(changes: Partial<CaseForm>): void;
}

function goOnWriting(field: HTMLTextAreaElement | null): void {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}

interface Props extends FieldsProps {
  tools: ToolSources;
  policyFlagLocked?: boolean;
}

export function CaseFields({ form, onChange, tools, policyFlagLocked = false }: Props): ReactNode {
  const reason = useRef<HTMLTextAreaElement>(null);
  const behavior = useRef<HTMLTextAreaElement>(null);
  useShortcut('reason', () => goOnWriting(reason.current));
  useShortcut('expected', () => goOnWriting(behavior.current));
  const bound = (field: 'reason' | 'behavior' | 'tier' | 'tags' | 'fictional') => ({
    value: form[field],
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => onChange({ [field]: event.target.value }),
  });
  return (
    <div className="form">
      <Classification form={form} onChange={onChange} />
      <AssertionList rows={form.assertions} tools={tools} onChange={(assertions) => onChange({ assertions })} />
      <Field name="Reason" shortcut="reason">
        <textarea
          ref={reason}
          placeholder="What went wrong, whom it harmed, and the rule to follow"
          {...bound('reason')}
        />
      </Field>
      <Field name="Expected behaviour (optional)" shortcut="expected">
        <textarea ref={behavior} placeholder="In your own words, for the reader and the judge" {...bound('behavior')} />
      </Field>
      <details className="more">
        <summary>Tier, tags and policy</summary>
        <div className="stack">
          <Field name="Tier">
            <input placeholder={DEFAULT_TIER} {...bound('tier')} />
          </Field>
          <Field name="Tags">
            <input placeholder="With commas between them" {...bound('tags')} />
          </Field>
          <Field name="Made-up values that look personal">
            <textarea placeholder="One a line" {...bound('fictional')} />
          </Field>
          <label className="row">
            <input
              type="checkbox"
              checked={form.policy_change}
              disabled={policyFlagLocked}
              onChange={(event) => onChange({ policy_change: event.target.checked })}
            />
            This changes policy, so its owner must sign off{policyFlagLocked && '. Only the owner can untick this'}
          </label>
        </div>
      </details>
    </div>
  );
}
