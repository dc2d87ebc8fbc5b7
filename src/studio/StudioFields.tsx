// Draws a form from a schema. It lets any value through, since the preview says what is wrong with one.
import { type ChangeEvent, useState } from 'react';
import * as z from 'zod';
import type { RawProps } from '../props/props';
import { isJsonObject } from './merge-edits';

interface FieldProps<Schema = z.ZodType, Value = unknown> {
  /** Such as "acts.2.title". */
  path: string;
  schema: Schema;
  value: Value;
  onChange: (value: unknown) => void;
}

const MULTILINE = /^(acts\.\d+\.(text|code)|codeChange\..*|words\..*)$/;
const getLastKey = (path: string) => path.split('.').at(-1);
const isBlank = (value: unknown) => value === undefined || value === '';

/** A text or a number. While it has the focus it shows what was typed, which may be half a number. */
function Input({ path, schema, value, onChange, isOptional }: FieldProps & { isOptional: boolean }) {
  const [typed, setTyped] = useState<string>();
  const isNumber = schema instanceof z.ZodNumber;
  function change({ target: { value: text } }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) {
    setTyped(text);
    if (text === '' && isOptional) onChange(undefined);
    else if (!isNumber) onChange(text);
    else if (text !== '') onChange(Number(text));
  }
  const saved = value as string | undefined;
  const common = {
    name: path,
    value: typed ?? saved ?? '',
    placeholder: schema.description,
    spellCheck: false,
    onChange: change,
    onBlur: () => setTyped(undefined),
  };
  if (!MULTILINE.test(path)) return <input {...common} type={isNumber ? 'number' : 'text'} step="any" />;
  // A built-in text is there to be edited, and is saved only once it has been.
  const color = saved === undefined ? 'darkgray' : undefined;
  return <textarea {...common} value={typed ?? saved ?? schema.description ?? ''} style={{ color }} />;
}

function Choice({ path, schema, value = '', onChange }: FieldProps<string[], string | undefined>) {
  return (
    <select name={path} value={value} onChange={(event) => onChange(event.target.value || undefined)}>
      {[...new Set([...schema, value])].map((option) => (
        <option key={option}>{option}</option>
      ))}
    </select>
  );
}

/** Its fields are drawn only while it is open, since `words` has hundreds. */
function Group({ path, schema, value = {}, onChange }: FieldProps<z.ZodObject, RawProps | undefined>) {
  const [isOpen, setOpen] = useState(false);
  const fields = Object.entries<z.ZodType>(schema.shape);
  function change(key: string, next: unknown) {
    const required = fields.filter(([, field]) => !(field instanceof z.ZodOptional));
    const group = { ...Object.fromEntries(required.map(([name]) => [name, ''])), ...value, [key]: next };
    onChange(Object.values(group).every(isBlank) ? undefined : group);
  }
  return (
    <details data-group={path} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {getLastKey(path)}
        {Object.keys(value).length > 0 && ' (edited)'}
      </summary>
      {isOpen && <Fields path={`${path}.`} schema={schema} value={value} onChange={change} />}
    </details>
  );
}

/** The files of `series`, or the acts and cards of `acts`. A row can be moved or removed, but keeps its kind. */
function List({ path, schema, value = [], onChange }: FieldProps<z.ZodArray, unknown[] | undefined>) {
  const { element } = schema;
  const [name, card] = (element instanceof z.ZodUnion ? element.options : [element]) as [
    z.ZodType,
    z.ZodObject?,
  ];
  const move = (from: number, to: number) => onChange(value.toSpliced(from, 1).toSpliced(to, 0, value[from]));
  const remove = (at: number) => onChange(value.length > 1 ? value.toSpliced(at, 1) : undefined);
  const add = (item: unknown) => onChange([...value, item]);
  return (
    <fieldset>
      <legend>{path}</legend>
      {value.map((item, at) => {
        const place = `${path}.${at}`;
        const set = (next: unknown) => onChange(value.with(at, next));
        const isCard = card && isJsonObject(item);
        return (
          <div key={at} className="row" data-row={place}>
            {isCard ? <b>card</b> : <Field path={place} schema={name} value={item} onChange={set} />}
            <button title="Move up" disabled={at === 0} onClick={() => move(at, at - 1)}>
              ↑
            </button>
            <button title="Move down" disabled={at === value.length - 1} onClick={() => move(at, at + 1)}>
              ↓
            </button>
            <button title="Remove" onClick={() => remove(at)}>
              ×
            </button>
            {isCard && (
              <div>
                <Fields
                  path={`${place}.`}
                  schema={card}
                  value={item}
                  onChange={(key, next) => set({ ...item, [key]: next })}
                />
              </div>
            )}
          </div>
        );
      })}
      <button onClick={() => add(card ? 'call' : '')}>{card ? 'Add an act' : 'Add a file'}</button>
      {card && <button onClick={() => add({ title: 'New card' })}>Add a card</button>}
    </fieldset>
  );
}

function Field({ schema: outer, ...field }: FieldProps) {
  const { path, value, onChange } = field;
  const isOptional = outer instanceof z.ZodOptional;
  const schema = isOptional ? (outer.unwrap() as z.ZodType) : outer;
  if (schema instanceof z.ZodObject && (value === undefined || isJsonObject(value)))
    return <Group {...field} schema={schema} value={value} />;
  if (schema instanceof z.ZodArray && (value === undefined || Array.isArray(value)))
    return <List {...field} schema={schema} value={value} />;
  function drawControl() {
    if (typeof value === 'object' || schema instanceof z.ZodObject || schema instanceof z.ZodArray)
      return <i>written in the file</i>;
    if (schema instanceof z.ZodBoolean)
      return (
        <input
          type="checkbox"
          name={path}
          checked={value === true}
          onChange={(it) => onChange(it.target.checked)}
        />
      );
    if (!(schema instanceof z.ZodEnum)) return <Input {...field} schema={schema} isOptional={isOptional} />;
    const options = [...(isOptional ? [''] : []), ...schema.options.map(String)];
    return <Choice {...field} schema={options} value={value as string | undefined} />;
  }
  return (
    <label>
      {!/\.\d+$/.test(path) && <span>{getLastKey(path)}</span>}
      {drawControl()}
    </label>
  );
}

type FieldsProps = Omit<FieldProps<z.ZodObject, RawProps>, 'onChange'> & {
  onChange: (key: string, value: unknown) => void;
};

/** `path` is empty, or ends with a dot. */
export function Fields({ path, schema, value, onChange }: FieldsProps) {
  return Object.entries<z.ZodType>(schema.shape).map(([key, field]) => (
    <Field
      key={key}
      path={path + key}
      schema={field}
      value={value[key]}
      onChange={(next) => onChange(key, next)}
    />
  ));
}
