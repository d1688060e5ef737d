/** Puts one line of a source together, and says what class it truly is. */
import { hasBroad, hasTrough, LINES, type LineName, offsetKms } from "../../../core/optical/lines.ts";
import type { Feature, Label, Parameters } from "../../../core/optical/propose.ts";
import type { Random } from "../../../core/random.ts";
import { type SimulatedLine, valueAt } from "../recipe.ts";
import { bell, gaussian, layer } from "./canvas.ts";
import { drawCore, drawTrough, drawWindEmission, type Shape } from "./emission.ts";
import { drawForeign } from "./foreign.ts";
import { drawWindow, type Instrument, reachOf, record } from "./instrument.ts";
import { drawWindClass, type Source, type Wind } from "./source.ts";
import { drawContinuum, drawForeground, drawOtherLines } from "./surroundings.ts";

/** The share of a windy source's lines that show the wind. */
const SHOWN = 0.8;
/** Summed over its pixels, a line is at least this many sigma or else is `no-line`, and a wind's feature is at least the second. */
const [LEAST_LINE, LEAST_FEATURE] = [4, 6];
/** The least share of the line's own emission under it that a trough takes. */
const LEAST_SHARE = 0.25;

/** Adds `height` times a shape, moved by `shiftKms`. */
function addShape(total: Float32Array, { profile }: Shape, height: number, shiftKms: number, stepKms: number): void {
  const cells = Math.floor(shiftKms / stepKms);
  const part = shiftKms / stepKms - cells;
  const end = Math.min(total.length, total.length + cells);
  for (let i = Math.max(0, cells + 1); i < end; i++)
    total[i] += height * ((1 - part) * profile[i - cells] + part * profile[i - cells - 1]);
}

/** A trough that takes a share of the flux, or nothing if the data could not show even a black one. */
function troughOf(
  random: Random,
  instrument: Instrument,
  snr: number,
  flow: Wind,
  side: number,
  hiddenAt: (offsetKms: number) => number,
): Feature | undefined {
  const offsetKms = side * flow.speedKms * (1 + 0.05 * random.normal());
  const sigmaKms = Math.hypot(flow.sigmaKms * random.uniform(0.8, 1.25), instrument.blurKms);
  const hidden = (hiddenAt(offsetKms) + hiddenAt(offsetKms - (side * sigmaKms) / 2)) / 2;
  const least = Math.max(hidden, LEAST_FEATURE / reachOf(instrument, snr, sigmaKms));
  const drawn = flow.depth * random.logUniform(0.6, 1.6);
  const amplitude = Math.min(0.9, drawn > least ? drawn : least * random.logUniform(1, 2.5));
  return least < 0.8 && Math.abs(offsetKms) > 0.7 * sigmaKms ? { amplitude, offsetKms, sigmaKms } : undefined;
}

export function simulateLine(random: Random, instrument: Instrument, source: Source, line: LineName): SimulatedLine {
  const { uniform, logUniform, chance } = random;
  const { stepKms, blurKms } = instrument;
  const snr = instrument.snr * (line === "halpha" ? 1 : logUniform(0.6, 1.2));
  const disc = {
    ...source.disc,
    speedKms: source.disc.speedKms * uniform(0.9, 1.2),
    sigmaKms: Math.hypot(source.disc.sigmaKms, blurKms),
  };
  const { centreKms } = disc;
  const foreign = source.foreign;
  const wind = !foreign && chance(SHOWN) ? source.wind : undefined;
  const kind = wind ? (chance(0.7) ? wind.kind : drawWindClass(random)) : "disc";
  const parameters: Partial<Parameters> = {};

  let height = foreign ? 0 : source.height * LINES[line].height * (line === "halpha" ? 1 : logUniform(0.4, 2.5));
  let core = drawCore(random, instrument, source, disc);
  const emission = layer(instrument, () => {
    if (foreign) drawForeign(random, instrument, foreign, line, 30 / reachOf(instrument, snr, 150));
    drawOtherLines(random, instrument, source, core.halfWidthKms, height);
    for (const other of LINES[line].neighbours) {
      if (other.kind === "nebular")
        gaussian(instrument, source.nebula * other.strength * height, centreKms + offsetKms(line, other.airA[0]), 50);
    }
  });

  if (wind && hasBroad(kind) && height > 0) {
    // Ejecta alone must be a shell, have a trough, or be high and sharp on scattering wings, to be told from a disc.
    const alone = wind.ejecta && height > 1;
    const scattered = height > 8 && (wind.shape === "exponential" || wind.shape === "lorentzian");
    const shape = alone && kind === "broad" && !scattered ? "shell" : wind.shape;
    const halfWidthKms = alone
      ? Math.max(
          3 * blurKms,
          kind === "broad" ? (scattered ? uniform(300, 1300) : uniform(700, 3500)) : wind.speedKms * uniform(0.45, 1),
        )
      : Math.max(500, Math.min(wind.widthRatio * core.halfWidthKms, uniform(2200, 3600)));
    const wide = drawWindEmission(random, instrument, shape, centreKms, halfWidthKms);
    const least = Math.max(0.04, (2 * LEAST_FEATURE) / reachOf(instrument, snr, halfWidthKms));
    const amplitude = alone
      ? height
      : Math.max(least * uniform(1, 2), height * wind.heightRatio * logUniform(0.7, 1.4));
    if (alone) core = wide;
    if (alone || halfWidthKms > 1.8 * core.halfWidthKms) {
      if (!alone) addShape(emission, wide, amplitude, 0, stepKms);
      parameters.broad = { amplitude, offsetKms: 0, sigmaKms: 0.85 * halfWidthKms };
    }
  }
  if (kind === "blue-absorption" && chance(0.12)) height *= uniform(0, 0.1);
  addShape(emission, core, height, 0, stepKms);
  const visible = height * reachOf(instrument, snr, 0.85 * core.halfWidthKms) > LEAST_LINE && height > 0.015;
  if (visible) Object.assign(parameters, { disc, areaKms: height * core.areaKms });

  const own = emission.slice();
  for (const other of LINES[line].neighbours) {
    if (other.kind !== "disc") continue;
    const share = other.strength * (other.strength > 1 ? logUniform(0.15, 1) : uniform());
    for (const airA of other.airA)
      addShape(
        emission,
        core,
        (height * share * uniform(0.6, 1.4)) / other.airA.length,
        offsetKms(line, airA),
        stepKms,
      );
  }

  const emissionAt = (offset: number) => Math.max(0, valueAt(emission, stepKms, centreKms + offset));
  // To be a signature, a trough must stand out of the line's own peaks and ripples, and be more than a weaker neighbour.
  const hiddenAt = (offset: number) =>
    Math.max(0, emissionAt(offset) - (1 - LEAST_SHARE) * valueAt(own, stepKms, centreKms + offset)) /
    (1 + emissionAt(offset));
  const trough = wind && hasTrough(kind) ? troughOf(random, instrument, snr, wind, -1, hiddenAt) : undefined;
  const redTrough =
    source.inflow && !foreign ? troughOf(random, instrument, snr, source.inflow, 1, hiddenAt) : undefined;
  const troughs = layer(instrument, () => {
    for (const dip of [trough, redTrough]) if (dip) drawTrough(random, instrument, centreKms, dip);
    if (source.shell && !foreign)
      gaussian(instrument, source.shell.depth, centreKms + source.shell.offsetKms, source.shell.sigmaKms);
    drawForeground(random, instrument, source, line);
    for (const other of LINES[line].neighbours) {
      // A neighbour has the wind's trough at times. Only one that falls on the red side can be told from the line's own.
      const atKms = centreKms + offsetKms(line, other.airA[0]);
      if (
        other.kind !== "disc" ||
        !source.wind ||
        (!trough && Math.abs(atKms - source.wind.speedKms + 2000) < 2500) ||
        !chance(0.4)
      )
        continue;
      gaussian(instrument, source.wind.depth * uniform(0.2, 1), atKms - source.wind.speedKms, source.wind.sigmaKms);
    }
  });

  const under = foreign || (LINES[line].height < 0.33 && chance(0.5)) ? undefined : source.photosphere;
  const photosphere = layer(
    instrument,
    () => under && bell(instrument, under.shape, under.depth, centreKms + under.offsetKms, under.halfWidthKms),
  );
  if (under && under.depth * reachOf(instrument, snr, under.halfWidthKms) > LEAST_FEATURE) {
    parameters.absorbed = { amplitude: under.depth, offsetKms: under.offsetKms, sigmaKms: under.halfWidthKms };
  }
  if (trough)
    parameters.trough = {
      ...trough,
      amplitude: trough.amplitude * (1 + emissionAt(trough.offsetKms)),
    };

  const truth = emission;
  for (let i = 0; i < truth.length; i++) truth[i] = (1 - photosphere[i] + emission[i]) * Math.max(0.02, 1 - troughs[i]);
  const quiet: Label = !visible ? "no-line" : parameters.absorbed ? "absorbed" : "disc";
  const label = foreign
    ? "foreign"
    : trough
      ? parameters.broad
        ? "p-cygni"
        : "blue-absorption"
      : parameters.broad
        ? "broad"
        : quiet;
  const windowKms = drawWindow(random, instrument);
  const segment = record(random, instrument, line, snr, truth, drawContinuum(random, instrument, windowKms), windowKms);
  return { line, label, segment, parameters, snr, inflow: Boolean(redTrough) };
}
