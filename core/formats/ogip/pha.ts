import type { Failure, Note } from "../../result.ts";
import { orFailure } from "../../result.ts";
import type { Hdu } from "../fits/hdu.ts";
import type { Header } from "../fits/header.ts";
import { type FitsTable, readTable } from "../fits/table.ts";
import { checkLimit, checkSpectra, LIMITS } from "../limits.ts";
import { mjdFromDate, mjdFromDays } from "../time.ts";
import type { InputFile } from "../types.ts";
import { badOgip, finite, missionWord, openOgip, required } from "./extensions.ts";
import { COMPANION_KINDS, type Pha } from "./types.ts";

const LINK_KEYS = { background: "BACKFILE", arf: "ANCRFILE", rmf: "RESPFILE" } as const;

/** One spectrum's place: a whole type I table, or one row of a type II table. */
interface Place {
  hdu: Hdu;
  table: FitsTable;
  row?: number;
}

/** The spectra of a type I or type II file, one at a time. Throws where the whole file is bad. */
export function* readPha(file: InputFile): Generator<Pha | Failure> {
  const places = placesOf(openOgip(file, "pha").found[0]);
  for (const [index, place] of places.entries()) {
    const identity = { id: places.length > 1 ? `${file.name}#${index + 1}` : file.name, path: file.path };
    const read = () => readSpectrum(place, identity);
    yield places.length > 1 ? orFailure(identity, read) : read();
  }
}

/** The background for `source`: the file's only spectrum, or the matching row of a type II file. */
export function readBackground(file: InputFile, source: Pick<Pha, "row" | "backgroundRow">): Pha {
  const places = placesOf(openOgip(file, "pha").found[0]);
  const place = places.length === 1 ? places[0] : places[(source.backgroundRow ?? source.row ?? 0) - 1];
  if (!place) throw badOgip(`it holds ${places.length} backgrounds; name the row in BACKFILE, as in bkg.pha{1}`);
  return readSpectrum(place, { id: file.name, path: file.path });
}

/** The distinct sets of companions that an extension's spectra ask for. */
export function linksOf(hdu: Hdu): Pha["links"][] {
  const sets = placesOf(hdu).map((place) => readLinks(place).links);
  return [...new Map(sets.map((links) => [JSON.stringify(links), links])).values()];
}

export function contentOfPha({ header }: Hdu): Pha["content"] {
  const word = header.text("HDUCLAS2")?.toUpperCase() ?? "";
  return word === "NET" ? "net" : /^(BKG|BACKGROUND)/.test(word) ? "background" : "total";
}

function placesOf(hdu: Hdu): Place[] {
  const table = readTable(hdu);
  if (table.rows === 0) throw badOgip("its spectrum has no rows");
  if (!required(table, table.find("COUNTS") ? "COUNTS" : "RATE").isArray) return [{ hdu, table }];
  checkSpectra(table.rows);
  return Array.from({ length: table.rows }, (_, row) => ({ hdu, table, row }));
}

function readSpectrum(place: Place, identity: { id: string; path?: string }): Pha {
  const { hdu, table, row } = place;
  const name = table.find("COUNTS") ? "COUNTS" : "RATE";
  const length = row === undefined ? table.rows : required(table, name).length(row);
  checkLimit(length, LIMITS.channels, "channels");
  if (length === 0) throw badOgip("its spectrum has no channels");
  const series = (key: string, fallback: number) => perChannel(place, key, length, fallback);

  const exposureS = scalar(place, "EXPOSURE") ?? 0;
  if (!(exposureS > 0 && exposureS < 1e12)) throw badOgip("its EXPOSURE is missing or not positive");
  const quality = series("QUALITY", 0);
  const notes: Note[] = [];
  const inCounts = (key: string) => {
    const values = series(key, 0);
    if (name === "RATE") for (let i = 0; i < length; i++) values[i] *= exposureS;
    return dropNonFinite(values, key, quality, notes);
  };
  const counts = inCounts(name);
  const pha: Pha = {
    ...identity,
    object: hdu.header.text("OBJECT"),
    mjd: startMjd(hdu.header, scalar(place, "TSTART")),
    notes,
    firstChannel: firstChannel(place, length),
    counts,
    error: isPoisson(place, notes) ? undefined : inCounts("STAT_ERR"),
    exposureS,
    areaScale: dropNonFinite(series("AREASCAL", 1), "AREASCAL", quality, notes),
    backScale: dropNonFinite(series("BACKSCAL", 1), "BACKSCAL", quality, notes),
    systematic: finite(series("SYS_ERR", 0), "SYS_ERR"),
    quality,
    grouping: series("GROUPING", 0),
    content: contentOfPha(hdu),
    telescope: missionWord(hdu, "TELESCOP"),
    instrument: missionWord(hdu, "INSTRUME"),
    ...readLinks(place),
    row: row === undefined ? undefined : row + 1,
    header: hdu.header,
  };
  if (!pha.error && counts.some((count) => count < 0)) {
    throw badOgip("it has negative counts, and no STAT_ERR to go with them");
  }
  if (table.find("BACKGROUND_UP") && table.find("BACKGROUND_DOWN")) pha.background = gratingBackground(place, pha);
  return pha;
}

/** A column where there is one, else the keyword of that name. In type II a column may hold one value a spectrum. */
function perChannel(place: Place, key: string, length: number, fallback: number): Float64Array {
  const column = place.table.find(key);
  if (column && place.row === undefined) return column.values();
  if (!column?.isArray || place.row === undefined) return new Float64Array(length).fill(scalar(place, key) ?? fallback);
  if (column.length(place.row) !== length) throw badOgip(`${key} does not have one value a channel`);
  return column.cell(place.row);
}

function scalar({ hdu, table, row }: Place, key: string): number | undefined {
  const column = table.find(key);
  return column && row !== undefined ? column.cell(row, new Float64Array(1))[0] : hdu.header.number(key);
}

/** A channel with no number in it is marked bad, as XSPEC's QUALITY 1. */
function dropNonFinite(values: Float64Array, key: string, quality: Float64Array, notes: Note[]): Float64Array {
  let dropped = 0;
  for (let i = 0; i < values.length; i++) {
    if (Number.isFinite(values[i])) continue;
    if (quality[i] === 0) dropped++;
    [values[i], quality[i]] = [0, 1];
  }
  if (dropped > 0)
    notes.push({ code: "bad-channels", message: `Left out ${dropped} channels whose ${key} is not a number.` });
  return values;
}

function isPoisson({ hdu, table }: Place, notes: Note[]): boolean {
  const stated = hdu.header.flag("POISSERR");
  if (stated) return true;
  if (table.find("STAT_ERR")) return false;
  if (stated === false || !table.find("COUNTS")) {
    notes.push({
      code: "poisson-assumed",
      message: "The file has no STAT_ERR column, so errors are taken as Poisson.",
    });
  }
  return true;
}

function firstChannel(place: Place, length: number): number {
  const column = place.table.find("CHANNEL");
  if (!column) return place.hdu.header.number("TLMIN1") === 0 ? 0 : 1;
  const channels = perChannel(place, "CHANNEL", length, 0);
  if (!countsUp(channels)) throw badOgip("its channels do not rise in steps of one");
  return channels[0];
}

function countsUp(values: Float64Array): boolean {
  const first = Math.round(values[0]);
  for (let i = 0; i < values.length; i++) if (values[i] !== first + i) return false;
  return true;
}

function readLinks({ hdu, table, row }: Place): Pick<Pha, "links" | "backgroundRow"> {
  const result: Pick<Pha, "links" | "backgroundRow"> = { links: {} };
  for (const kind of COMPANION_KINDS) {
    const column = table.find(LINK_KEYS[kind]);
    const value = (column && row !== undefined ? column.text(row) : hdu.header.text(LINK_KEYS[kind])) ?? "";
    // The name may be followed by CFITSIO's [extension] or XSPEC's {row}.
    const [name] = value.slice(Math.max(value.lastIndexOf("/"), value.lastIndexOf("\\")) + 1).split(/[[{]/, 1);
    if (/^(none|null|%match%|)$/i.test(name)) continue;
    result.links[kind] = name;
    const wanted = /\{(\d{1,9})\}$/.exec(value);
    if (kind === "background" && wanted) result.backgroundRow = Number(wanted[1]);
  }
  return result;
}

/** The start of the exposure, in the mission's own time system. */
function startMjd(header: Header, tstartS: number | undefined): number | undefined {
  const epoch = header.number("MJDREF") ?? (header.number("MJDREFI") ?? Number.NaN) + (header.number("MJDREFF") ?? 0);
  const dayS = header.text("TIMEUNIT") === "d" ? 1 : 86_400;
  return (
    mjdFromDays(tstartS ? epoch + tstartS / dayS : undefined) ??
    mjdFromDays(header.number("MJDSTART") ?? header.number("MJD-OBS") ?? header.number("MJD_OBS")) ??
    mjdFromDate(header.text("DATE-OBS"), header.text("TIME-OBS"))
  );
}

/** Chandra's grating files carry the counts from either side of the spectrum, each with its own area. */
function gratingBackground(place: Place, source: Pha): Pha {
  const sum = (up: string, down: string) => {
    const other = perChannel(place, down, source.counts.length, 1);
    return finite(
      perChannel(place, up, other.length, 1).map((value, i) => value + other[i]),
      up,
    );
  };
  return {
    ...source,
    notes: [],
    counts: sum("BACKGROUND_UP", "BACKGROUND_DOWN"),
    error: undefined,
    backScale: sum("BACKSCUP", "BACKSCDN"),
    content: "background",
    links: {},
  };
}
