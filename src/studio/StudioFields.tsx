// Draws the fields of a form from a Zod schema. They accept any value, since the preview says what is wrong with one.
import { type ChangeEvent, useState } from 'react';
import * as z from 'zod';
import type { RawProps } from '../props/props';
import { distinct } from '../common/collections';
import { isJsonObject } from '../common/json-values';

interface FieldProps<Schema = z.ZodType, Value = unknown> {
  /** The field's place in the props, such as "acts.2.title". */
  path: string;
  schema: Schema;
  value: Value;
  onChange: (value: unknown) => void;
}

const MULTILINE_PATH = /^((acts|cards)\.\d+\.(text|code)|codeChange\..*|words\..*)$/;
const getLastKey = (path: string) => path.split('.').at(-1);
const isBlank = (value: unknown) => value === undefined || value === '';

/** Edits a text or a number. While it has the focus it shows what was typed, which may be half a number, as in "1.". */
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
  const sharedAttributes = {
    name: path,
    value: typed ?? saved ?? '',
    placeholder: schema.description,
    spellCheck: false,
    onChange: change,
    onBlur: () => setTyped(undefined),
  };
  if (!MULTILINE_PATH.test(path))
    return <input {...sharedAttributes} type={isNumber ? 'number' : 'text'} step="any" />;
  // The built-in text is shown in grey as a start for editing. It is saved only once the author changes it.
  const color = saved === undefined ? 'darkgray' : undefined;
  return (
    <textarea {...sharedAttributes} value={typed ?? saved ?? schema.description ?? ''} style={{ color }} />
  );
}

type ChoiceProps = Omit<FieldProps<never, string | undefined>, 'schema'> & { options: string[] };

/** A saved value that is not among the options is listed too, so that the menu shows what the file holds. */
function Choice({ path, options, value = '', onChange }: ChoiceProps) {
  return (
    <select name={path} value={value} onChange={(event) => onChange(event.target.value || undefined)}>
      {distinct(options, [value]).map((option) => (
        <option key={option}>{option}</option>
      ))}
    </select>
  );
}

/** Edits a nested object. Its fields are drawn only while it is open, since `words` has hundreds of them. */
function Group({ path, schema, value = {}, onChange }: FieldProps<z.ZodObject, RawProps | undefined>) {
  const [isOpen, setOpen] = useState(false);
  const fields = Object.entries<z.ZodType>(schema.shape);
  function change(key: string, next: unknown) {
    const required = fields.filter(([, field]) => !(field instanceof z.ZodOptional));
    const blanks = Object.fromEntries(required.map(([name]) => [name, '']));
    const group = { ...blanks, ...value, [key]: next };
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

/** Edits the files of `series`, the `cards`, or the `acts`. A card cannot be turned into an act, and so lost. */
function List({ path, schema, value = [], onChange }: FieldProps<z.ZodArray, unknown[] | undefined>) {
  const { element } = schema;
  const itemSchemas = (element instanceof z.ZodUnion ? element.options : [element]) as z.ZodType[];
  const cardSchema = itemSchemas.find((it) => it instanceof z.ZodObject);
  const nameSchema = itemSchemas.find((it) => it !== cardSchema);
  const move = (from: number, to: number) => onChange(value.toSpliced(from, 1).toSpliced(to, 0, value[from]));
  const remove = (index: number) => onChange(value.length > 1 ? value.toSpliced(index, 1) : undefined);
  const add = (item: unknown) => onChange([...value, item]);
  return (
    <fieldset>
      <legend>{path}</legend>
      {value.map((item, index) => {
        const itemPath = `${path}.${index}`;
        const setItem = (next: unknown) => onChange(value.with(index, next));
        const isCard = cardSchema && isJsonObject(item);
        return (
          <div key={index} className="row" data-row={itemPath}>
            {isCard ? (
              <b>card</b>
            ) : (
              <Field
                path={itemPath}
                schema={nameSchema ?? (element as z.ZodType)}
                value={item}
                onChange={setItem}
              />
            )}
            <button title="Move up" disabled={index === 0} onClick={() => move(index, index - 1)}>
              ↑
            </button>
            <button
              title="Move down"
              disabled={index === value.length - 1}
              onClick={() => move(index, index + 1)}
            >
              ↓
            </button>
            <button title="Remove" onClick={() => remove(index)}>
              ×
            </button>
            {isCard && (
              <div>
                <Fields
                  path={`${itemPath}.`}
                  schema={cardSchema}
                  value={item}
                  onChange={(key, next) => setItem({ ...item, [key]: next })}
                />
              </div>
            )}
          </div>
        );
      })}
      {nameSchema && (
        <button onClick={() => add(cardSchema ? 'call' : '')}>
          {cardSchema ? 'Add an act' : 'Add a file'}
        </button>
      )}
      {cardSchema && (
        <button onClick={() => add({ title: 'New card' })}>
          {nameSchema ? 'Add a card' : 'Insert a card'}
        </button>
      )}
    </fieldset>
  );
}

/** Chooses the control that suits a schema. */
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
          onChange={(event) => onChange(event.target.checked)}
        />
      );
    if (!(schema instanceof z.ZodEnum)) return <Input {...field} schema={schema} isOptional={isOptional} />;
    const options = [...(isOptional ? [''] : []), ...schema.options.map(String)];
    return <Choice {...field} options={options} value={value as string | undefined} />;
  }
  const isListItem = /\.\d+$/.test(path);
  return (
    <label>
      {!isListItem && <span>{getLastKey(path)}</span>}
      {drawControl()}
    </label>
  );
}

type FieldsProps = Omit<FieldProps<z.ZodObject, RawProps>, 'onChange'> & {
  onChange: (key: string, value: unknown) => void;
};

/** Draws one field for each key of an object. Here `path` is a prefix: it is empty, or ends with a dot. */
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
