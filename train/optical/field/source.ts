import type { ProfileClass } from "../../../core/optical/lines.ts";
import type { Disc } from "../../../core/optical/profile.ts";
import { FWHM_PER_SIGMA } from "../../../core/optical/setup.ts";
import type { Random } from "../../../core/random.ts";
import type { Bell } from "./canvas.ts";
import type { Forest } from "./forests.ts";
import type { Ranges } from "./ranges.ts";

export interface Wind {
  kind: ProfileClass;
  speedKms: number;
  sigmaKms: number;
  depth: number;
  /** The emission: a wide component under the core, or `ejecta` in place of the core. */
  shape: Bell | "shell";
  ejecta: boolean;
  /** The wide component's width and height, over the core's. */
  widthRatio: number;
  heightRatio: number;
}

/** What all the lines of one object share. */
export interface Source {
  /** `sigmaKms` is the local broadening alone. */
  disc: Disc;
  core: "disc" | "two-gaussians" | "gaussian";
  /** Hα's height; zero for a star. */
  height: number;
  /** The share of the height that is in Lorentzian wings, and their width over the core's. */
  wings: { share: number; widthRatio: number };
  spot?: { share: number; place: number; sigmaKms: number };
  /** Emission from a gas stream, as in a polar: a tail to one side, whose sign is the step's. */
  stream?: { share: number; stepKms: number };
  ripple: number;
  /** The red wing is raised by this share, and the blue one lowered. */
  lean: number;
  /** Absorption at rest: broad, under the emission, and narrow, in front of it. */
  photosphere?: { shape: Bell; depth: number; halfWidthKms: number; offsetKms: number };
  shell?: { depth: number; sigmaKms: number; offsetKms: number };
  /** Its velocity is from the disc's centre. */
  donor?: Forest;
  water?: Forest;
  interstellar: number;
  nebula: number;
  wind?: Wind;
  inflow?: Wind;
  foreign?: "galaxy" | "supernova" | "shifted";
}

export const drawWindClass = ({ uniform }: Random): ProfileClass => {
  const draw = uniform();
  return draw < 0.52 ? "blue-absorption" : draw < 0.76 ? "broad" : "p-cygni";
};

function drawWind(random: Random, ranges: Ranges): Wind {
  const { uniform, logUniform, chance } = random;
  const [[slowest, fastest], [shallowest, deepest]] = [ranges.windKms, ranges.depth];
  const speedKms = chance(0.12)
    ? logUniform(slowest / 4, slowest)
    : chance(0.65)
      ? uniform(slowest, fastest)
      : logUniform(slowest, fastest);
  return {
    kind: drawWindClass(random),
    speedKms,
    sigmaKms: Math.min(0.45 * speedKms, logUniform(90, 700)),
    // The troughs of X-ray binaries are mostly a few per cent deep.
    depth: shallowest * (deepest / shallowest) ** (uniform() ** 1.6),
    shape: random.pick(["gaussian", "gaussian", "exponential", "exponential", "lorentzian", "shell"] as const),
    ejecta: chance(0.25),
    widthRatio: logUniform(2.2, 9),
    heightRatio: logUniform(0.1, 1.5),
  };
}

export function drawSource(random: Random, ranges: Ranges): Source {
  const { uniform, logUniform, chance, normal } = random;
  const windy = chance(0.5);
  const star = chance(windy ? 0.04 : 0.14);
  const wind = windy ? drawWind(random, ranges) : undefined;
  // A slow wind comes from a wide, slow disc or envelope more often than not.
  const slow = chance(wind && wind.speedKms < ranges.windKms[0] ? 0.7 : 0.25) ? logUniform(0.2, 1) : 1;
  const speedKms = slow < 1 ? slow * ranges.speedKms[0] : logUniform(...ranges.speedKms);
  const [, highest] = ranges.height;
  const photosphere = {
    shape: random.pick(["gaussian", "lorentzian", "exponential"] as const),
    depth: logUniform(0.03, 0.6),
    halfWidthKms: star ? logUniform(40, 1500) : Math.max(1.3 * speedKms, logUniform(300, 2500)),
    offsetKms: star ? 0 : 100 * normal(),
  };
  return {
    disc: {
      alpha: uniform(0.8, 2),
      innerRadius: logUniform(0.015, 0.2),
      sinI: Math.sqrt(1 - uniform(0, 0.99) ** 2),
      speedKms,
      spot: Math.max(-0.4, Math.min(0.4, 0.12 * normal())),
      centreKms: Math.max(-450, Math.min(450, (star ? 80 : 130) * normal())),
      sigmaKms: (slow * uniform(50, 650)) / FWHM_PER_SIGMA,
    },
    core: chance(windy ? 0.75 : 0.8) ? "disc" : chance(windy ? 0.25 : 0.45) ? "two-gaussians" : "gaussian",
    height: star ? 0 : chance(windy ? 0.12 : 0.008) ? logUniform(highest, 8 * highest) : logUniform(...ranges.height),
    wings: { share: chance(0.55) ? uniform(0, 0.75) : 0, widthRatio: uniform(0.5, 1.2) },
    spot: chance(0.5)
      ? { share: uniform(0, chance(0.25) ? 0.7 : 0.3), place: uniform(-1.1, 1.1), sigmaKms: logUniform(40, 250) }
      : undefined,
    stream: chance(slow < 1 ? 0.2 : 0.04)
      ? { share: uniform(0.3, 1.1), stepKms: random.pick([-1, 1]) * logUniform(100, 450) }
      : undefined,
    ripple: chance(0.6) ? uniform(0, 0.07) : 0,
    lean: chance(0.7) ? Math.max(-0.3, Math.min(0.3, 0.12 * normal())) : 0,
    photosphere: chance(star ? 0.7 : 0.23) ? photosphere : undefined,
    shell: chance(star ? 0.5 : 0.15)
      ? { depth: uniform(0.05, 0.7), sigmaKms: logUniform(15, 120), offsetKms: 45 * normal() }
      : undefined,
    donor: chance(star ? 0.7 : 0.3)
      ? {
          strength: logUniform(0.08, 1.2),
          velocityKms: star ? 0 : uniform(30, 520) * Math.sin(uniform(0, 2 * Math.PI)),
          // A mean of exposures around the orbit smears the donor's lines.
          sigmaKms: chance(0.1) ? uniform(90, 250) : logUniform(10, 90),
        }
      : undefined,
    water: chance(0.65) ? { strength: logUniform(0.3, 6), velocityKms: 50 * normal(), sigmaKms: 6 } : undefined,
    interstellar: chance(0.7) ? logUniform(0.05, 1) : 0,
    nebula: chance(0.08) ? uniform() : 0,
    wind,
    inflow: !windy && chance(0.15) ? drawWind(random, ranges) : undefined,
    foreign: chance(0.04) ? random.pick(["galaxy", "galaxy", "supernova", "supernova", "shifted"] as const) : undefined,
  };
}
