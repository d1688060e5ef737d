import * as fc from "fast-check";
import { expect, test } from "vitest";
import { factorise, logDeterminant, solveFactorised } from "../../core/linear.ts";
import { minimise } from "../../core/optimise.ts";
import { createRandom } from "../../core/random.ts";
import { median, quantile } from "../../core/statistics.ts";

/** Rosenbrock's valley as two residuals, 10 (y - x²) and 1 - x. */
const rosenbrock = (lower, upper) => ({
  lower,
  upper,
  evaluate([x, y], gradient, curvature) {
    const [a, b] = [10 * (y - x * x), 1 - x];
    gradient.set([-20 * x * a - b, 10 * a]);
    curvature.set([400 * x * x + 1, -200 * x, -200 * x, 100]);
    return a * a + b * b;
  },
});
const exact = { tolerance: 1e-14, maxEvaluations: 200 };

test("follows Rosenbrock's valley to its minimum from anywhere", async () => {
  const place = fc.integer({ min: -300, max: 300 }).map((i) => i / 100);
  const property = fc.property(place, place, (x, y) => {
    const found = minimise(rosenbrock([-3, -3], [3, 3]), [x, y], exact);
    expect(found.x[0]).toBeCloseTo(1, 4);
    expect(found.x[1]).toBeCloseTo(1, 4);
  });
  await fc.assert(property, { seed: 1 });
});

test("stops on a bound, at the best point along it", () => {
  const { x, cost } = minimise(rosenbrock([-3, -3], [0.5, 3]), [-1.2, 1], exact);
  expect(x[0]).toBe(0.5);
  expect(x[1]).toBeCloseTo(0.25, 6);
  expect(cost).toBeCloseTo(0.25, 8);
});

test("a step to a bound ends exactly on it, whatever the rounding", async () => {
  const place = fc.integer({ min: 1, max: 999 }).map((i) => i / 1000);
  const property = fc.property(place, place, fc.constantFrom(-1, 1), (bound, start, side) => {
    const evaluate = ([x], gradient, curvature) => {
      [gradient[0], curvature[0]] = [1e3 * (x - 5 * side), 1e3];
      return 1e3 * (x - 5 * side) ** 2;
    };
    const { x } = minimise({ lower: [-bound], upper: [bound], evaluate }, [start * bound], exact);
    expect(x).toEqual([side * bound]);
  });
  await fc.assert(property, { seed: 1 });
});

test("leaves a parameter with equal bounds alone", () => {
  const { x } = minimise(rosenbrock([2, -9], [2, 9]), [0, 0], exact);
  expect(x[0]).toBe(2);
  expect(x[1]).toBeCloseTo(4, 6);
});

test("inverts a matrix whose inverse and determinant are known, and refuses an indefinite one", () => {
  const matrix = Float64Array.of(2, -1, 0, -1, 2, -1, 0, -1, 2);
  expect(factorise(matrix, 3)).toBe(true);
  expect(logDeterminant(matrix, 3)).toBeCloseTo(Math.log(4), 12);
  const inverse = Float64Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1);
  for (const at of [0, 3, 6]) solveFactorised(matrix, 3, inverse.subarray(at));
  expect([...inverse].map((value) => Math.round(4e9 * value) / 1e9)).toEqual([3, 2, 1, 2, 4, 2, 1, 2, 3]);
  expect(factorise(Float64Array.of(1, 2, 2, 1), 2)).toBe(false);
});

test("the median is the middle of the sorted values", async () => {
  const property = fc.property(fc.array(fc.integer({ min: -9, max: 9 }), { minLength: 1, maxLength: 60 }), (values) => {
    expect(median(Float64Array.from(values))).toBe(values.toSorted((a, b) => a - b)[values.length >> 1]);
  });
  await fc.assert(property, { seed: 1 });
  expect(quantile(Float64Array.of(30, 10, 20), 0.25)).toBe(15);
});

test("streams with neighbouring names are unrelated, and each repeats", () => {
  const firsts = Array.from({ length: 4000 }, (_, step) => createRandom(1, step).uniform() - 0.5);
  const correlation = firsts.reduce((sum, value, i) => sum + 12 * value * firsts.at(i - 1), 0) / firsts.length;
  expect(Math.abs(correlation)).toBeLessThan(0.05);
  expect(createRandom(1, 7).uniform() - 0.5).toBe(firsts[7]);
});
