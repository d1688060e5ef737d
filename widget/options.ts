import type { Task } from "../core/network/types.ts";
import type { OpticalOptions } from "../core/optical/options.ts";
import type { XrayOptions } from "../core/xray/options.ts";

export type { Task };

type Attributes<Options> = Record<Exclude<keyof Options, "include">, string>;

/** Typed by the options' schemas, so that a new option does not compile until it has an attribute. */
export const ATTRIBUTES: { optical: Attributes<OpticalOptions>; xray: Attributes<XrayOptions> } = {
  optical: {
    lines: "lines",
    model: "model",
    redshift: "redshift",
    fwhm: "fwhm",
    wavelengthUnit: "wavelength-unit",
    fluxUnit: "flux-unit",
    columns: "columns",
    medium: "medium",
    normalised: "normalised",
    refine: "refine",
    monteCarlo: "monte-carlo",
  },
  xray: {
    energies: "energies",
    grouping: "grouping",
    freeze: "freeze",
    disc: "disc",
    scattering: "scattering",
    abundances: "abundances",
    statistic: "statistic",
    systematic: "systematic",
    confidence: "confidence",
    detectors: "detectors",
    distance: "distance",
    inclination: "inclination",
    colourCorrection: "colour-correction",
    model: "model",
    refine: "refine",
  },
};

const FLAGS = ["normalised", "refine"];

export const OPTION_ATTRIBUTES = Object.values({ ...ATTRIBUTES.optical, ...ATTRIBUTES.xray });

export const ENDPOINTS: Record<Task, string> = { optical: "v1/optical/classify", xray: "v1/xray/fit" };

/** An element's options for a task, as the query names them. The service is the judge of their values. */
export function optionsOf(element: Element, task: Task): Record<string, string> {
  const given = Object.entries(ATTRIBUTES[task]).flatMap(([option, attribute]) => {
    const value = element.getAttribute(attribute)?.trim();
    if (value === "" && FLAGS.includes(option)) return [[option, "true"]];
    return value ? [[option, value]] : [];
  });
  return Object.fromEntries(given);
}
