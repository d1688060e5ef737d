export const LIGHT_KMS = 299792.458;

export const CLASSES = ["disc", "blue-absorption", "broad", "p-cygni", "absorbed"] as const;
export type ProfileClass = (typeof CLASSES)[number];

export const hasTrough = (kind: string): boolean => kind === "blue-absorption" || kind === "p-cygni";
export const hasBroad = (kind: string): boolean => kind === "broad" || kind === "p-cygni";
export const isOutflow = (kind: string): boolean => hasTrough(kind) || hasBroad(kind);

/** Something else that real spectra show near a line. */
export interface Neighbour {
  label: string;
  /**
   * disc: emission with the line's own shape. nebular: narrow emission. stellar: absorption in the donor.
   * interstellar: narrow absorption in front of the source, telluric included.
   */
  kind: "disc" | "nebular" | "stellar" | "interstellar";
  /** Several for a blend. */
  airA: number[];
  /** About the most that it reaches: a share of the line's height for emission, of the continuum for absorption. */
  strength: number;
  /** Its own width, where that is wider than a spectrograph's. */
  fwhmKms?: number;
}

export interface Line {
  label: string;
  airA: number;
  /** Its usual height in a disc, as a share of Hα's. */
  height: number;
  /** The blue and red wings of the excesses diagram (Mata Sánchez et al. 2023, where they give them), km/s. */
  wingsKms?: [number, number, number, number];
  neighbours: Neighbour[];
}

const near =
  (kind: Neighbour["kind"]) =>
  (label: string, airA: number[], strength: number, fwhmKms?: number): Neighbour => ({
    label,
    kind,
    airA,
    strength,
    fwhmKms,
  });
const [disc, nebular, stellar, interstellar] = (["disc", "nebular", "stellar", "interstellar"] as const).map(near);

/** A new line is one row here, and a retraining. */
const TABLE = {
  halpha: {
    label: "Hα",
    airA: 6562.8,
    height: 1,
    wingsKms: [-4000, -1000, 1000, 4000],
    neighbours: [
      stellar("donor 6495", [6495.8], 0.19, 320),
      nebular("[N II]", [6548.05], 0.1),
      nebular("[N II]", [6583.45], 0.3),
      interstellar("DIB 6614", [6613.6], 0.15),
      disc("He I 6678", [6678.15], 0.3),
    ],
  },
  hbeta: {
    label: "Hβ",
    airA: 4861.33,
    height: 0.5,
    wingsKms: [-2500, -1000, 1000, 2500],
    neighbours: [interstellar("DIB 4882", [4882], 0.06, 1300), disc("He I 4922", [4921.93], 0.3)],
  },
  hgamma: {
    label: "Hγ",
    airA: 4340.47,
    height: 0.35,
    wingsKms: [-2500, -1000, 1000, 2500],
    neighbours: [
      stellar("G band", [4305], 0.4, 1000),
      nebular("[O III]", [4363.21], 0.3),
      disc("He I 4388", [4387.93], 0.2),
    ],
  },
  hei5876: {
    label: "He I 5876",
    airA: 5875.62,
    height: 0.2,
    wingsKms: [-4000, -500, 1250, 4000],
    neighbours: [
      interstellar("DIB 5780", [5780.5], 0.25, 110),
      interstellar("DIB 5797", [5797.1], 0.12),
      interstellar("DIB 5850", [5849.8], 0.05),
      stellar("Ca I 5857", [5857.45], 0.2, 150),
      interstellar("Na D", [5889.95, 5895.92], 0.8),
    ],
  },
  hei6678: {
    label: "He I 6678",
    airA: 6678.15,
    height: 0.12,
    wingsKms: [-2500, -500, 500, 2500],
    neighbours: [
      disc("Hα", [6562.8], 20),
      interstellar("DIB 6614", [6613.6], 0.15),
      interstellar("DIB 6661", [6660.7], 0.05),
      disc("He II 6683", [6683.2], 0.2),
      stellar("Li I", [6707.8], 0.1),
    ],
  },
  heii4686: {
    label: "He II 4686",
    airA: 4685.71,
    height: 0.3,
    neighbours: [
      disc("N III", [4634.1, 4640.6, 4641.9], 0.8),
      disc("C III", [4647.4, 4650.3, 4651.5], 0.4),
      stellar("Fe 4668", [4668], 0.25, 450),
      disc("He I 4713", [4713.2], 0.3),
    ],
  },
  pabeta: {
    label: "Paβ",
    airA: 12818.08,
    height: 0.5,
    wingsKms: [-2500, -1000, 1000, 2500],
    neighbours: [interstellar("O₂", [12690], 0.15, 1000), disc("He I 12790", [12784.9, 12790.5], 0.2)],
  },
  brgamma: {
    label: "Brγ",
    airA: 21655.3,
    height: 0.4,
    wingsKms: [-2500, -1000, 1000, 2500],
    neighbours: [disc("He I", [21617, 21641], 0.2), disc("He II 21885", [21885], 0.4)],
  },
} satisfies Record<string, Line>;

export type LineName = keyof typeof TABLE;
export const LINES: Record<LineName, Line> = TABLE;
export const LINE_NAMES = Object.keys(LINES) as [LineName, ...LineName[]];

/** Where a wavelength in air lies from a line. */
export const offsetKms = (line: LineName, airA: number): number => LIGHT_KMS * (airA / LINES[line].airA - 1);

/** The refractive index of standard air, after Morton (2000), which is the IAU's. */
export function vacuumA(airA: number): number {
  const s2 = (1e4 / airA) ** 2;
  return airA * (1 + 8.34254e-5 + 2.406147e-2 / (130 - s2) + 1.5998e-4 / (38.9 - s2));
}
