import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { VERDICTS } from '../../../lib/domain/review.ts';
import { type Output, useSearch } from '../api.ts';
import { sentenceCase } from '../format.ts';
import { Select } from '../ui/controls.tsx';
import { SearchBox } from '../ui/SearchBox.tsx';
import { Badge } from '../ui/status.tsx';

interface FilterProps {
  /** Its name in the address. */
  name: string;
  none: string;
  options: readonly string[];
  nameOf?(option: string): string;
}

function Filter({ name, none, options, nameOf = String }: FilterProps): ReactNode {
  const [{ [name]: chosen = '' }, setSearch] = useSearch();
  return (
    <Select
      aria-label={sentenceCase(name)}
      className={chosen ? 'in-use' : undefined}
      none={none}
      options={[...new Set([...options, chosen])].filter(Boolean)}
      nameOf={nameOf}
      value={chosen}
      onChange={({ target }) => setSearch({ [name]: target.value })}
    />
  );
}

function DayFilter({ name }: { name: 'from' | 'to' }): ReactNode {
  const [{ [name]: chosen = '' }, setSearch] = useSearch();
  // A year that is still being typed, such as 0020, is no filter yet.
  const apply = (input: HTMLInputElement): unknown => input.validity.valid && setSearch({ [name]: input.value });
  return (
    <label className="row muted" title="A day in UTC">
      {sentenceCase(name)}
      <input
        key={chosen === '' ? 'empty' : 'set'}
        type="date"
        min="1974-01-01"
        max="2199-12-31"
        className={chosen ? 'grow in-use' : 'grow'}
        defaultValue={chosen.slice(0, 10)}
        onChange={({ target }) => apply(target)}
      />
    </label>
  );
}

const LABEL_STATES = ['unlabelled', 'labelled', ...VERDICTS];
const labelName = (state: string): string => (state.endsWith('labelled') ? sentenceCase(state) : `Labelled ${state}`);

const SORTS: Readonly<Record<string, string>> = { oldest: 'Oldest first', risk: 'Highest risk first' };

export const isFiltered = (search: object): boolean =>
  Object.keys(search).some((name) => !['sort', 'offset'].includes(name));

interface FiltersProps {
  facets: Output<'traces'>['facets'] | undefined;
  /** Titles by id. */
  patterns: ReadonlyMap<string, string>;
}

export function Filters({ facets, patterns }: FiltersProps): ReactNode {
  const [search, setSearch] = useSearch();
  const values = (facet: keyof NonNullable<typeof facets>): string[] => facets?.[facet].map(({ value }) => value) ?? [];
  return (
    <search className="trace-filters stack">
      <div className="row wrap">
        <SearchBox label="Search the traces" />
        <Select
          aria-label="Order"
          none="Newest first"
          options={Object.keys(SORTS)}
          nameOf={(sort) => SORTS[sort] ?? sort}
          value={search.sort ?? ''}
          onChange={({ target }) => setSearch({ sort: target.value })}
        />
        {search.session && <Badge tone="warn">one session</Badge>}
        {search.failure_mode && <Badge tone="warn">{sentenceCase(search.failure_mode)}</Badge>}
        {isFiltered(search) && (
          <Link className="button quiet" to="/traces">
            Clear the filters
          </Link>
        )}
      </div>
      <div className="filters">
        <Filter name="stratum" none="All strata" options={values('strata')} nameOf={sentenceCase} />
        <Filter name="signal" none="All signals" options={values('signals')} nameOf={sentenceCase} />
        <Filter
          name="pattern"
          none="All patterns"
          options={[...patterns.keys()]}
          nameOf={(id) => patterns.get(id) ?? id}
        />
        <Filter name="topic" none="All topics" options={values('topics')} />
        <Filter name="label" none="Labelled or not" options={LABEL_STATES} nameOf={labelName} />
        <Filter name="agent" none="All agents" options={values('agents')} />
        <Filter name="model" none="All models" options={values('models')} />
        <Filter name="prompt_version" none="All prompt versions" options={values('prompt_versions')} />
        <DayFilter name="from" />
        <DayFilter name="to" />
      </div>
    </search>
  );
}
