import * as z from "zod";
import type { Model } from "../network/types.ts";
import { InputError } from "../problem.ts";
import { LINE_NAMES, type LineName } from "./lines.ts";

/** Raise this with any change to what the networks see: the preparation, their inputs, or the fits behind the judge. */
export const PREPARATION = 1;

/** The classes are told apart within this distance of the line. */
export const WINDOW_KMS = 4000;
/** The continuum is taken from within this one. */
export const CONTINUUM_KMS = 8000;

export const FWHM_PER_SIGMA = Math.sqrt(8 * Math.LN2);

const range = z.tuple([z.number(), z.number()]);
export type Range = z.infer<typeof range>;

/** A neighbour as the fit models it. One amplitude serves all its velocities. */
const contaminantSchema = z.discriminatedUnion("kind", [
  /** A copy of the disc, with a share of its flux, and up to `stretch` times its speed. */
  z.object({ kind: z.literal("disc"), velocitiesKms: z.array(z.number()), share: range, stretch: z.number() }),
  z.object({
    kind: z.literal("gaussian"),
    velocitiesKms: z.array(z.number()),
    /** Absorption is negative, in units of the continuum. Emission is a share of the line's height. */
    height: range,
    /** In quadrature with the instrument. */
    sigmaKms: range,
    /** Whether it shares the line's centre. */
    moves: z.boolean(),
  }),
]);
export type Contaminant = z.infer<typeof contaminantSchema>;

/** An optical bundle's settings. They hold all that its recipe decided, so that it never depends on today's tables. */
const setupSchema = z.object({
  stepKms: z.number(),
  /** The one instrument that the model is for. Without it, the model takes any, and also screens its input. */
  fwhmKms: z.number().optional(),
  lines: z.partialRecord(z.enum(LINE_NAMES), z.array(contaminantSchema)),
  bounds: z.object({
    alpha: range,
    innerRadius: range,
    speedKms: range,
    spot: range,
    centreKms: range,
    localFwhmKms: range,
    broadSigmaKms: range,
    troughKms: range,
    troughSigmaKms: range,
    absorbedKms: range,
    absorbedSigmaKms: range,
    /** How far the fit may move, tilt and bend the continuum. */
    continuum: z.number(),
  }),
  /** How far the model may be from a real line, as a share of the line's height in each pixel. */
  lineError: z.number(),
  /** The probability of an outflow before any data: in one line, and anywhere in a spectrum. */
  prior: z.object({ line: z.number(), spectrum: z.number() }),
  /** The outflow probabilities for `detected` and `none`, and the misfit that makes an outlier. */
  thresholds: z.object({
    detected: z.number(),
    /** Replaces `detected` for the lines whose surroundings give more, or fewer, false winds. */
    byLine: z.partialRecord(z.enum(LINE_NAMES), z.number()).optional(),
    /** Replaces `detected` for several lines together, which have more chances of a false wind. */
    together: z.number().optional(),
    none: z.number(),
    misfit: z.number(),
  }),
});
export type Setup = z.infer<typeof setupSchema>;

export const isGeneral = (setup: Setup): boolean => setup.fwhmKms === undefined;
export const linesOf = (setup: Setup) => Object.keys(setup.lines) as LineName[];
export const pixelsOf = (setup: Setup): number => 2 * Math.round(WINDOW_KMS / setup.stepKms) + 1;

const setups = new WeakMap<Model, Setup>();

export function setupOf(model: Model): Setup {
  const known = setups.get(model);
  if (known) return known;
  if (model.task !== "optical" || model.preparation !== PREPARATION) {
    const detail = `The model ${model.name} is not an optical model for preparation ${PREPARATION}, which this release uses.`;
    throw new InputError("wrong-model", detail, 400);
  }
  const setup = setupSchema.parse(model.settings);
  setups.set(model, setup);
  return setup;
}
