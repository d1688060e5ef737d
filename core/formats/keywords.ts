import type { Note } from "../result.ts";
import { mjdFromDate, mjdFromDays } from "./time.ts";
import type { RawSpectrum } from "./types.ts";

/** A header's value for a key in capitals: FITS cards, comments above a text table, or a VOTable's PARAMs. */
type Lookup = (key: string) => string | undefined;

export type Facts = Pick<RawSpectrum, "object" | "mjd" | "medium" | "resolvingPower" | "fwhmA"> & { notes: Note[] };

const DAY_KEYS = [
  "MJD-OBS",
  "MJD_OBS",
  "MJDOBS",
  "OBSMJD",
  "UTMJD",
  "MJD",
  "MJD-BEG",
  "EXPSTART",
  "JD",
  "JD-OBS",
  "OBSJD",
];
const LATER_DAY_KEYS = ["TMID", "MJD-MID", "MJD-AVG", "JD-MID", "HJD", "BJD"];
const DATE_KEYS = ["DATE-OBS", "DATE_OBS", "DATEOBS", "OBSDATE", "OBS-DATE", "OBS_DATE", "UT-DATE", "DATE-BEG"];
const CLOCK_KEYS = ["TIME-OBS", "UT", "UTC", "UTSTART", "UTC-OBS", "UT-TIME"];
const POWER_KEYS = ["SPEC_RES", "SPECRES", "SPEC_RP", "SPE_RPOW", "BSS_ITRP", "BSS_ESRP", "RESOLVING_POWER", "RP"];
/** The most by which a time at the Sun differs from UTC here. */
const LIGHT_TIME_S = 600;
/** Archives whose wavelengths are always in vacuum. */
const VACUUM_TELESCOPES = /^(SDSS|LAMOST|HST|JWST)/i;

export const firstOf = (lookup: Lookup, keys: string[]) => keys.map(lookup).find(Boolean);

/** What a header says of its observation. */
export function readFacts(lookup: Lookup): Facts {
  const power = POWER_KEYS.map((key) => Number(lookup(key))).find((value) => value >= 20 && value < 1e7);
  const mjd = readMjd(lookup);
  return {
    object: firstOf(lookup, ["OBJECT", "OBJNAME", "TARGNAME", "TARGET"]),
    mjd,
    medium: readMedium(lookup),
    resolvingPower: power,
    notes: timeNotes(lookup, mjd),
  };
}

/** The start of the exposure if it is given, else any time in it, else the night. */
function readMjd(lookup: Lookup): number | undefined {
  const days = (keys: string[]) => keys.map((key) => mjdFromDays(Number(lookup(key))));
  const times = [
    ...days(DAY_KEYS),
    mjdFromDays(Number(lookup("TAI-BEG")) / 86_400),
    mjdFromDate(firstOf(lookup, DATE_KEYS), firstOf(lookup, CLOCK_KEYS)),
    ...days(LATER_DAY_KEYS),
  ].filter((mjd) => mjd !== undefined);
  return times.find((mjd) => !Number.isInteger(mjd)) ?? times[0];
}

/** A reduction may copy one frame's time to a whole series, and write each frame's own only as a heliocentric date. */
function timeNotes(lookup: Lookup, mjd: number | undefined): Note[] {
  // A whole number names only the night.
  if (mjd === undefined || Number.isInteger(mjd)) return [];
  const allowedDays = (LIGHT_TIME_S + (Number(firstOf(lookup, ["EXPTIME", "EXPOSURE"])) || 0)) / 86_400;
  for (const key of ["HJD", "BJD"]) {
    const stated = Number(lookup(key));
    const atSun = mjdFromDays(stated);
    if (atSun === undefined || Math.abs(atSun - mjd) <= allowedDays) continue;
    const message = `The header's times disagree: took MJD ${mjd}, but its ${key} is ${stated}.`;
    return [{ code: "times-disagree", message }];
  }
  return [];
}

function readMedium(lookup: Lookup): Facts["medium"] {
  const flag = lookup("VACUUM");
  if (flag && /^(T|TRUE|YES|1|F|FALSE|NO|0)$/i.test(flag)) return /^[TY1]/i.test(flag) ? "vacuum" : "air";
  const stated = mediumIn(firstOf(lookup, ["AIRORVAC", "MEDIUM", "WAVETYPE", "WL_MEDIUM"]));
  return stated ?? (VACUUM_TELESCOPES.test(lookup("TELESCOP") ?? "") ? "vacuum" : undefined);
}

/** The medium that a name or a phrase speaks of: "wave_vac", "Air wavelength", "converted from air to vacuum". */
export function mediumIn(text = ""): Facts["medium"] {
  const words = text.toLowerCase().split(/[^a-z]+/);
  const media = words.flatMap((word, i) => {
    const medium = /^(wave?|lambda)?vac(uum|uo)?(wave?)?$/.test(word)
      ? "vacuum"
      : /^(wave?|lambda)?air(wave?)?$/.test(word)
        ? "air"
        : undefined;
    return medium && words[i + 1] !== "mass" ? [{ medium, after: words[i - 1] } as const] : [];
  });
  if (words.some((word) => word === "not" || word === "no")) return undefined;
  const target = media.findLast(({ after }) => after === "to");
  return target?.medium ?? (media.every(({ medium }) => medium === media[0].medium) ? media[0]?.medium : undefined);
}
