// Translates the Zod schema of a measurement into Python's TypedDicts and Literals, so that pyright checks
// the probe against the same fields that the reader accepts. `npm run probe` writes the result to schema.py.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PositionEncoding, Workspace } from '@astral-sh/ruff-wasm-nodejs';
import * as z from 'zod';
import { measurementSchema } from '../src/recording/schema/measurement';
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
 * Python's names for types, by the path of the field (or of the list) that has them. Any other object is
 * named after its field, so `gpuAlone` gives `GpuAlone`, and any other enum is written in place.
 */
const TYPE_NAMES: Record<string, string> = {
  workload: 'WorkloadInfo',
  'output.check': 'OutputCheck',
  'output.notFinite': 'NotFinite',
  'conditions.cache': 'CacheState',
  'execution.fusableOptimizer': 'FusableOptimizer',
  syncs: 'SyncSite',
  'cpuLines.usual': 'CpuLine',
  'cpuLines.usual.callers': 'SourceLine',
  'pair.outputs': 'OutputDifference',
  trials: 'Trial',
  'trials.cures': 'TunedCure',
  'trials.failure': 'TrialFailure',
  'trials.failure.code': 'FailureCode',
  'trials.checked': 'CheckedCalls',
  'trials.memoryMiB': 'TrialMemory',
  'trials.again': 'TrialPair',
  'timeline.totals': 'WorkTotal',
  'timeline.totals.kind': 'WorkKind',
  'timeline.operators': 'OperatorTotal',
  'timeline.operators.phase': 'Phase',
  'timeline.layers': 'LayerTotal',
  'timeline.work': 'WorkColumns',
  'timeline.launches': 'SpanColumns',
  'timeline.waits': 'WaitColumns',
  'timeline.waits.kind': 'WaitKind',
};

const SCALAR_TYPES: Record<string, string> = {
  string: 'str',
  number: 'float',
  integer: 'int',
  boolean: 'bool',
  null: 'None',
};

const formatLiteral = (value: unknown) =>
  typeof value === 'boolean' ? (value ? 'True' : 'False') : JSON.stringify(value);

/** Collects Python's declarations, each after those that it refers to. */
class PythonDeclarations {
  readonly lines: string[] = [];
  /** Fields of equal shape, such as `pair.outputs` and `trials.outputs`, share one declaration. */
  private readonly nameByBody = new Map<string, string>();

  constructor(private readonly definitions: Record<string, JsonSchema>) {}

  private declare(name: string, body: string): string {
    const existing = this.nameByBody.get(body);
    if (existing) return existing;
    if ([...this.nameByBody.values()].includes(name)) {
      throw new Error(
        `Two types would be named ${name}. Name one in TYPE_NAMES, in scripts/python-schema.ts.`,
      );
    }
    this.nameByBody.set(body, name);
    this.lines.push(body.startsWith('Literal') ? `${name} = ${body}` : `class ${name}${body}`);
    return name;
  }

  declareClass(name: string, { properties = {}, required = [] }: JsonSchema, path: string[]): string {
    const fields = Object.entries(properties as Record<string, JsonSchema>).map(([key, field]) => {
      const type = this.translate(field, [...path, key]);
      if (required.includes(key)) return `    ${key}: Required[${type}]`;
      // A top-level group is left out, and never None, so that `facts.get("memory", {})` is always a dict.
      const isGroup = path.length === 0 && ['object', 'array'].includes(String(this.resolve(field).type));
      return `    ${key}: ${type}${isGroup ? '' : ' | None'}`;
    });
    return this.declare(name, ['(TypedDict, total=False):', ...fields].join('\n'));
  }

  private resolve(schema: JsonSchema): JsonSchema {
    return this.definitions[schema.$ref?.replace('#/$defs/', '') ?? ''] ?? schema;
  }

  private translate(field: JsonSchema, path: string[]): string {
    const schema = this.resolve(field);
    const chosenName = TYPE_NAMES[path.join('.')];
    const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
    if (values) {
      const literal = `Literal[${values.map(formatLiteral).join(', ')}]`;
      return chosenName ? this.declare(chosenName, literal) : (this.nameByBody.get(literal) ?? literal);
    }
    if (schema.anyOf) return schema.anyOf.map((choice) => this.translate(choice, path)).join(' | ');
    if (schema.type === 'array') return `list[${this.translate(schema.items as JsonSchema, path)}]`;
    if (schema.properties) {
      const fieldName = (path.at(-1) ?? '').replace(/^./, (letter) => letter.toUpperCase());
      return this.declareClass(chosenName ?? fieldName, schema, path);
    }
    const scalars = [schema.type].flat().map((type) => SCALAR_TYPES[String(type)]);
    if (scalars.every(Boolean)) return scalars.join(' | ');
    throw new Error(`scripts/python-schema.ts cannot translate the type of ${path.join('.')} to Python.`);
  }
}

export function generatePythonSchema(): string {
  const measurement = z.toJSONSchema(measurementSchema);
  const declarations = new PythonDeclarations(measurement.$defs ?? {});
  declarations.declareClass('Measurement', measurement, []);
  // A pass of the probe returns only the fields that it adds.
  declarations.declareClass('PartialMeasurement', { ...measurement, required: [] }, []);
  const formatter = new Workspace({ 'line-length': 110 }, PositionEncoding.Utf16);
  return formatter.format([HEADER, ...declarations.lines].join('\n'));
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  writeFileSync(PYTHON_SCHEMA_FILE, generatePythonSchema());
