// Translates the Zod schema of a measurement into Python's TypedDicts and Literals, so that pyright checks
// the probe against the same fields that the reader accepts. `npm run probe` writes the result to schema.py.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PositionEncoding, Workspace } from '@astral-sh/ruff-wasm-nodejs';
import * as z from 'zod';
import { measurementSchema } from '../src/recording/schema/measurement';
import { TUNED_CURES } from '../src/recording/schema/trials';
import { PACKAGE_ROOT } from '../src/system/package-root';

export const PYTHON_SCHEMA_FILE = join(PACKAGE_ROOT, 'src/probe/python/gpu_timing_probe/schema.py');

type JsonSchema = z.core.JSONSchema.JSONSchema;

const HEADER = `"""The fields of a measurement, as types. docs/measurement-format.md says what each field means.

\`npm run probe\` generates this file from the Zod schemas in src/recording/schema/. Edit those, not this.
An optional field may be None while the probe runs: drop_unknown_fields() removes it before it is saved.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, TypedDict

if TYPE_CHECKING:
    from typing_extensions import Required
`;

/**
 * Python names an object by its `.meta({ id })`, or else after its field, and writes an enum in place.
 * The fields listed here, or the items of those that are lists, get these names instead.
 */
const TYPE_NAMES: Record<string, string> = {
  'Output.check': 'OutputCheck',
  'Output.notFinite': 'NotFinite',
  'Conditions.cache': 'CacheState',
  'GpuAlone.leftOut': 'LeftOutReason',
  'Script.border': 'StepBorder',
  'SavedLine.under': 'CpuActivity',
  'Execution.fusableOptimizer': 'FusableOptimizer',
  'Trial.cures': 'TunedCure',
  'TrialFailure.code': 'FailureCode',
  'WorkTotal.kind': 'WorkKind',
  'OperatorRow.phase': 'Phase',
  'Timeline.work': 'WorkColumns',
  'Timeline.launches': 'SpanColumns',
  'Timeline.waits': 'WaitColumns',
  'WaitColumns.kind': 'WaitKind',
};

/** The reader takes any string in these fields, so that a newer file opens. The probe may write only these. */
const WRITTEN_VALUES: Record<string, readonly string[]> = {
  'Trial.cures': TUNED_CURES,
  'GpuAlone.leftOut': [
    'launch-blocking',
    'profiled',
    'missed-work',
    'no-time',
    'failed',
    'held',
    'sync',
    'full-queue',
  ],
  'SavedLine.under': [
    'loader',
    'loader-workers',
    'dynamo',
    'triton',
    'triton-autotune',
    'jax',
    'optimizer',
    'gc',
  ],
  'LineCosts.leftOut': ['debugger'],
};

const SCALAR_TYPES: Record<string, string> = {
  string: 'str',
  number: 'float',
  integer: 'int',
  boolean: 'bool',
  null: 'None',
};

const capitalize = (name: string) => name.charAt(0).toUpperCase() + name.slice(1);

/** Collects Python's declarations, each after those that it refers to. */
class PythonDeclarations {
  readonly codeByName = new Map<string, string>();

  constructor(private readonly definitions: Record<string, JsonSchema>) {}

  private declare(name: string, code: string): string {
    if ((this.codeByName.get(name) ?? code) !== code) {
      throw new Error(`Two Python types would be named ${name}. Give one of them its own .meta({ id }).`);
    }
    this.codeByName.set(name, code);
    return name;
  }

  /** Zod replaces a schema that has an id by a reference to its definition. */
  resolve(schema: JsonSchema): { id?: string; schema: JsonSchema } {
    const id = schema.$ref?.replace('#/$defs/', '');
    return { id, schema: this.definitions[id ?? ''] ?? schema };
  }

  declareClass(name: string, { properties = {}, required = [] }: JsonSchema): string {
    const fields = Object.entries(properties as Record<string, JsonSchema>).map(([key, field]) => {
      const type = this.translate(field, name, key);
      if (required.includes(key)) return `    ${key}: Required[${type}]`;
      // A top-level group is left out, and never None, so that `facts.get("memory", {})` is always a dict.
      const { properties: innerFields, items } = this.resolve(field).schema;
      const isGroup = name.endsWith('Measurement') && Boolean(innerFields ?? items);
      return `    ${key}: ${type}${isGroup ? '' : ' | None'}`;
    });
    return this.declare(name, [`class ${name}(TypedDict, total=False):`, ...fields].join('\n'));
  }

  private translate(field: JsonSchema, className: string, key: string): string {
    const { id, schema } = this.resolve(field);
    const fieldName = `${className}.${key}`;
    const name = TYPE_NAMES[fieldName] ?? id;
    if (schema.anyOf) return schema.anyOf.map((choice) => this.translate(choice, className, key)).join(' | ');
    if (schema.type === 'array') return `list[${this.translate(schema.items as JsonSchema, className, key)}]`;
    if (schema.properties) return this.declareClass(name ?? capitalize(key), schema);
    const values =
      WRITTEN_VALUES[fieldName] ?? schema.enum ?? ('const' in schema ? [schema.const] : undefined);
    if (values) {
      const literal = `Literal[${values.map((it) => capitalize(JSON.stringify(it))).join(', ')}]`;
      return name ? this.declare(name, `${name} = ${literal}`) : literal;
    }
    const scalars = [schema.type].flat().map((type) => SCALAR_TYPES[String(type)]);
    if (scalars.every(Boolean)) return scalars.join(' | ');
    throw new Error(`scripts/python-schema.ts cannot translate the type of ${fieldName} to Python.`);
  }
}

export function generatePythonSchema(): string {
  const jsonSchema = z.toJSONSchema(measurementSchema);
  const declarations = new PythonDeclarations(jsonSchema.$defs ?? {});
  const measurement = declarations.resolve(jsonSchema).schema;
  declarations.declareClass('Measurement', measurement);
  // A pass of the probe returns only the fields that it adds.
  declarations.declareClass('PartialMeasurement', { ...measurement, required: [] });
  const formatter = new Workspace({ 'line-length': 110 }, PositionEncoding.Utf16);
  return formatter.format([HEADER, ...declarations.codeByName.values()].join('\n'));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  writeFileSync(PYTHON_SCHEMA_FILE, generatePythonSchema());
}
