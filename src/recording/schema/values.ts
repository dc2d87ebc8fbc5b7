// The numbers and strings of which the schemas are built.
import * as z from 'zod';

export const nonNegativeNumber = z.number().nonnegative();
export const wholeNumber = z.number().int().nonnegative();
export const milliseconds = nonNegativeNumber;
export const microseconds = nonNegativeNumber.max(1e15);

/**
 * What a string holds. The kind decides how much of the string may appear in a video, a props file or a page.
 * sharing/mask-strings.ts has the rule for each kind.
 */
export type StringKind =
  /** Text that the probe wrote from constants alone, such as a cure's title. It is shared unchanged. */
  | 'public'
  /** Text that is never shared, such as an error's message. */
  | 'private'
  /** A short word that the probe or PyTorch chose, such as "full-queue" or "float". */
  | 'keyword'
  /** A version number, such as "580.178.04". */
  | 'version'
  /** A hash or a random identifier, in hexadecimal. */
  | 'hash'
  /** The product name of a GPU. */
  | 'device name'
  /** The name that the user gave the workload, or else its file and function, such as "model.py:make". */
  | 'workload name'
  /** The name of one of the user's source files. */
  | 'file name'
  /** The name of a Python function, method or class, such as "GradScaler.step". */
  | 'python name'
  /** One line of the user's source code. */
  | 'code line'
  /** The name of an operator, such as "aten::mm", or a label given to record_function. */
  | 'label'
  /** The path of a module inside a model, such as "layers.*.mlp". */
  | 'layer path'
  /** A kernel's name as the profiler wrote it. */
  | 'symbol'
  /** The short name that we made from a kernel's symbol, such as "matmul". */
  | 'kernel name'
  /** An operator's argument that is no tensor, such as "[2, 2]" or "True". */
  | 'operator setting';

export const declaredStringKinds = z.registry<{ kind: StringKind }>();

/** A string field. Use this in place of `z.string()`, which does not say whether the string may be shared. */
export const text = (kind: StringKind) => z.string().register(declaredStringKinds, { kind });

/** A date and time with a zone, such as "2026-03-01T14:30:00Z". */
export const timestamp = z.iso.datetime({ offset: true }).register(declaredStringKinds, { kind: 'public' });
