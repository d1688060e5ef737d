import * as z from "zod";

const range = (low: number, high: number, what: string) =>
  z.tuple([z.number().positive(), z.number().positive()]).default([low, high]).describe(what);

/** What a config file may change in the `field` recipe. All ranges are drawn evenly in the logarithm. */
export const rangesSchema = z.strictObject({
  pixelKms: range(5, 420, "The instrument's pixel; those under 20 km/s are drawn less often"),
  snr: range(5, 400, "Continuum S/N in one pixel"),
  speedKms: range(300, 1400, "The outer disc's speed; a quarter of discs are up to 5 times slower"),
  height: range(0.1, 20, "Hα's height over the continuum; a few lines are up to 8 times higher"),
  windKms: range(550, 3300, "The trough's speed; 12% of winds are up to 4 times slower"),
  depth: range(0.022, 0.7, "The share of the flux that a trough takes; shallow ones are drawn more often"),
});
export type Ranges = z.output<typeof rangesSchema>;
