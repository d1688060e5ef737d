import * as z from "zod";
import { InputError, problemSchema, toProblem } from "./problem.ts";

const noteSchema = z.object({ code: z.string(), message: z.string() }).meta({ id: "Note" });
export type Note = z.infer<typeof noteSchema>;

export const intervalSchema = z
  .object({ value: z.number(), low: z.number(), high: z.number() })
  .meta({ id: "Interval" });
export type Interval = z.infer<typeof intervalSchema>;

/** What every result says of its input. */
export const identitySchema = z.object({
  id: z.string().describe("The given id, or the file's base name, with #n where a file holds several spectra"),
  path: z.string().optional().describe("The file's path, as given"),
  object: z.string().optional(),
  mjd: z.number().optional(),
  notes: z.array(noteSchema).describe("Everything that was assumed or left out"),
});
export type Identity = z.infer<typeof identitySchema>;

export const failureSchema = identitySchema.extend({ error: problemSchema }).meta({ id: "Failure" });
export type Failure = z.infer<typeof failureSchema>;

export const isFailure = (result: object): result is Failure => "error" in result && result.error !== undefined;

type About = Pick<Identity, "id" | "path">;

function failureOf({ id, path }: About, error: unknown): Failure {
  if (error instanceof InputError) return { id, path, notes: [], error: toProblem(error) };
  throw error;
}

/** Runs the work for one input, so that a bad input becomes its own result and spares its neighbours. */
export function orFailure<T>(about: About, work: () => T): T | Failure {
  try {
    return work();
  } catch (error) {
    return failureOf(about, error);
  }
}

/** The items of one input. If it cannot be read, or breaks off, they end in its failure. */
export function* untilFailure<T>(about: About, read: () => Iterable<T>): Generator<T | Failure> {
  try {
    yield* read();
  } catch (error) {
    yield failureOf(about, error);
  }
}

/** Results carry no more digits than they mean, which also keeps them equal between runtimes. */
export const significant = (value: number, digits = 6): number => Number(value.toPrecision(digits));
