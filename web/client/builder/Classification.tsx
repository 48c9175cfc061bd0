import type { ReactNode } from 'react';
import { SEVERITIES } from '../../../lib/domain/case-choices.ts';
import { useSession } from '../api.ts';
import { sentence } from '../format.ts';
import { useShortcut } from '../shell/shortcuts.ts';
import { Key } from '../ui/Key.tsx';
import { Opens } from '../ui/Opens.tsx';
import { Picker } from '../ui/Picker.tsx';
import type { FieldsProps } from './CaseFields.tsx';

const typedMode = (typed: string) => ({
  name: typed,
  note: 'a new failure mode',
  value: typed.toLowerCase().replace(/\s+/g, '_'),
});

export function Classification({ form, onChange }: FieldsProps): ReactNode {
  const { failure_modes, is_taxonomy_closed } = useSession();
  const choices = failure_modes.map(({ mode, meaning }) => ({ name: sentence(mode), note: meaning, value: mode }));
  useShortcut('severity', () =>
    onChange({ severity: SEVERITIES[SEVERITIES.indexOf(form.severity) + 1] ?? SEVERITIES[0] }),
  );
  const label = (
    <span className={form.failure_mode ? 'grow clip' : 'grow muted'}>
      {sentence(form.failure_mode) || 'Choose a failure mode'}
    </span>
  );
  return (
    <>
      <div className="field">
        <span className="field-name">Failure mode</span>
        <Opens label={label} shortcut="failureMode">
          {(close) => (
            <Picker
              title="Failure mode"
              choices={choices}
              invent={is_taxonomy_closed ? undefined : typedMode}
              onPick={(failure_mode) => onChange({ failure_mode })}
              onClose={close}
            />
          )}
        </Opens>
      </div>
      <div className="field">
        <span className="field-name">
          Severity <Key of="severity" />
        </span>
        <fieldset className="segments" aria-label="Severity">
          {SEVERITIES.map((severity) => (
            <label key={severity}>
              <input
                type="radio"
                name="severity"
                className="unseen"
                checked={form.severity === severity}
                onChange={() => onChange({ severity })}
              />
              {sentence(severity)}
            </label>
          ))}
        </fieldset>
      </div>
    </>
  );
}
