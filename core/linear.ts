/** Small symmetric positive-definite systems, stored by rows in flat arrays. They sit in every fit's inner loop. */

/** Overwrites the lower triangle of `a` with L, where a = L Lᵀ. False if `a` is not positive definite. */
export function factorise(a: Float64Array, n: number): boolean {
  for (let j = 0; j < n; j++) {
    const pivotRow = j * n;
    let pivot = a[pivotRow + j];
    for (let k = 0; k < j; k++) pivot -= a[pivotRow + k] * a[pivotRow + k];
    if (!(pivot > 0)) return false;
    pivot = Math.sqrt(pivot);
    a[pivotRow + j] = pivot;
    const inverse = 1 / pivot;
    for (let i = j + 1; i < n; i++) {
      const row = i * n;
      let sum = a[row + j];
      for (let k = 0; k < j; k++) sum -= a[row + k] * a[pivotRow + k];
      a[row + j] = sum * inverse;
    }
  }
  return true;
}

/** Overwrites `b` with the y of L y = b. */
export function forwardSubstitute(l: Float64Array, n: number, b: Float64Array): void {
  for (let i = 0; i < n; i++) {
    let sum = b[i];
    for (let k = 0; k < i; k++) sum -= l[i * n + k] * b[k];
    b[i] = sum / l[i * n + i];
  }
}

/** Overwrites `b` with the x of L Lᵀ x = b. */
export function solveFactorised(l: Float64Array, n: number, b: Float64Array): void {
  forwardSubstitute(l, n, b);
  for (let i = n - 1; i >= 0; i--) {
    let sum = b[i];
    for (let k = i + 1; k < n; k++) sum -= l[k * n + i] * b[k];
    b[i] = sum / l[i * n + i];
  }
}

/** ln det(L Lᵀ). */
export function logDeterminant(l: Float64Array, n: number): number {
  let product = 1;
  for (let i = 0; i < n; i++) product *= l[i * n + i];
  return 2 * Math.log(product);
}
