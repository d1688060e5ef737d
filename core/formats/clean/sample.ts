import { median } from "../../statistics.ts";

const SAMPLES = 255;
const values = new Float64Array(2 * SAMPLES);

/** The median of `value(i)` at a few hundred evenly spread i in [start, end), leaving out NaN. NaN if none is left. */
export function sampledMedian(start: number, end: number, value: (i: number) => number): number {
  const step = Math.max(1, Math.floor((end - start) / SAMPLES));
  let count = 0;
  for (let i = start; i < end; i += step) {
    values[count] = value(i);
    if (!Number.isNaN(values[count])) count++;
  }
  return median(values.subarray(0, count));
}

/** For white noise of one sigma, the median of this is 1 (Stoehr et al. 2008, DER_SNR). */
export const roughness = (flux: Float64Array, i: number, lag: number) =>
  0.6052697 * Math.abs(2 * flux[i] - flux[i - lag] - flux[i + lag]);
