export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export const mean = (values: ArrayLike<number>): number => sum(values) / values.length;

export const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));

/** Sorts `values` in place, and returns the one that has a share `p` of them below it. */
export function quantile(values: Float64Array, p: number): number {
  const at = p * (values.length - 1);
  const below = Math.floor(at);
  values.sort();
  return values[below] + (at - below) * (values[Math.ceil(at)] - values[below]);
}

/** The upper middle value, by Hoare's selection, which reorders `values` and is several times quicker than a sort. */
export function median(values: Float64Array): number {
  const middle = values.length >> 1;
  for (let left = 0, right = values.length - 1; left < right; ) {
    const pivot = values[middle];
    let [i, j] = [left, right];
    while (i <= j) {
      while (values[i] < pivot) i++;
      while (values[j] > pivot) j--;
      if (i > j) break;
      const swapped = values[i];
      values[i++] = values[j];
      values[j--] = swapped;
    }
    if (j < middle) left = i;
    if (i > middle) right = j;
  }
  return values[middle] ?? Number.NaN;
}

export const logit = (probability: number): number => Math.log(probability / (1 - probability));

export const logistic = (x: number): number => 1 / (1 + Math.exp(-x));

export function softmax(logits: ArrayLike<number>, count = logits.length): number[] {
  let top = -Infinity;
  for (let i = 0; i < count; i++) top = Math.max(top, logits[i]);
  const shares: number[] = [];
  for (let i = 0; i < count; i++) shares.push(Math.exp(logits[i] - top));
  const total = sum(shares);
  return shares.map((share) => share / total);
}
