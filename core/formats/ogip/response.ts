import { sum } from "../../statistics.ts";
import type { Hdu } from "../fits/hdu.ts";
import { type FitsTable, readTable } from "../fits/table.ts";
import { checkLimit, LIMITS } from "../limits.ts";
import type { InputFile } from "../types.ts";
import { badOgip, finite, missionWord, openOgip, required, roleOf } from "./extensions.ts";
import type { Arf, EnergyBins, MatrixRow, Rmf } from "./types.ts";

const KEV_IN = new Map([
  ["kev", 1],
  ["ev", 1e-3],
  ["mev", 1e3],
]);

export function readArf(file: InputFile): Arf {
  const [hdu] = openOgip(file, "arf").found;
  const table = readTable(hdu);
  if (required(table, "SPECRESP").isArray && table.rows !== 1) {
    throw badOgip("it is a type II ARF, with one area a row; split it with cmparf or dmtype2split");
  }
  const bins = energyBins(hdu, table);
  const areaCm2 = series(table, "SPECRESP");
  if (areaCm2.length !== bins.energyLowKev.length) throw badOgip("its areas and energies differ in number");
  if (!areaCm2.some((area) => area > 0)) throw badOgip("its effective area is zero everywhere");
  return { ...bins, areaCm2, telescope: missionWord(hdu, "TELESCOP"), header: hdu.header };
}

export function readRmf(file: InputFile): Rmf {
  const { all, found } = openOgip(file, "matrix");
  if (found.length > 1) throw badOgip("it has several MATRIX extensions; merge them into one with ftaddrmf");
  const [hdu] = found;
  const boundsHdu = all.find((other) => roleOf(other) === "ebounds");
  if (!boundsHdu) throw badOgip("it has no EBOUNDS extension, so it may be truncated");
  const [table, bounds] = [readTable(hdu), readTable(boundsHdu)];
  checkLimit(bounds.rows, LIMITS.channels, "channels");
  const [channelLowKev, channelHighKev] = ["E_MIN", "E_MAX"].map((name) => energies(boundsHdu, bounds, name));
  const bins = energyBins(hdu, table);
  if (bins.energyLowKev.length !== table.rows || channelLowKev.length !== bounds.rows || bounds.rows === 0) {
    throw badOgip("it does not have one energy, or one channel, a row");
  }
  const firstChannel = bounds.find("CHANNEL")?.values()[0];
  // F_CHAN counts from its own TLMIN, whatever EBOUNDS calls that channel.
  const origin =
    hdu.header.number(`TLMIN${required(table, "F_CHAN").number}`) ?? guessOrigin(table, bounds.rows, firstChannel);
  if (!Number.isInteger(origin) || !Number.isInteger(firstChannel ?? 0)) throw badOgip("its channels are not whole");
  const row = rowReader(table, origin, bounds.rows);
  return {
    ...bins,
    firstChannel: firstChannel ?? origin,
    channelLowKev,
    channelHighKev,
    includesArea: includesArea(hdu, table.rows, row),
    row,
    telescope: missionWord(hdu, "TELESCOP"),
    instrument: missionWord(hdu, "INSTRUME"),
  };
}

/** A column, or the one cell that holds it all. */
function series(table: FitsTable, name: string): Float64Array {
  const column = required(table, name);
  const inOneCell = column.isArray && table.rows === 1;
  checkLimit(inOneCell ? column.length(0) : table.rows, LIMITS.energies, "energy bins");
  return finite(inOneCell ? column.cell(0) : column.values(), name);
}

function energies(hdu: Hdu, table: FitsTable, name: string): Float64Array {
  const unit = hdu.header.text(`TUNIT${required(table, name).number}`) ?? "keV";
  const factor = KEV_IN.get(unit.toLowerCase());
  if (!factor) throw badOgip(`${name} is in ${unit}, which is not a unit of energy`);
  return series(table, name).map((energy) => energy * factor);
}

function energyBins(hdu: Hdu, table: FitsTable): EnergyBins {
  const [low, high] = ["ENERG_LO", "ENERG_HI"].map((name) => energies(hdu, table, name));
  // EXOSAT's matrices open with an inverted bin. It has no response, so any width serves.
  if (low[0] >= high[0] && table.find("N_GRP")?.values()[0] === 0) low[0] = high[0] / 2;
  const rising = low.every((edge, i) => edge >= 0 && high[i] > edge && (i === 0 || edge > low[i - 1]));
  if (!rising || low.length === 0 || low.length !== high.length) throw badOgip("its energy bins do not rise");
  return { energyLowKev: low, energyHighKev: high };
}

/** Without TLMIN the standard counts from 1, but some matrices that count from 0 leave it out. */
function guessOrigin(table: FitsTable, channels: number, firstChannel = 1): number {
  if (firstChannel !== 0) return firstChannel;
  const groups = groupReader(table);
  for (let energy = 0; energy < table.rows; energy++) {
    const { firsts, lengths } = groups(energy);
    if (firsts.some((first, group) => first === 0 && lengths[group] > 0)) return 0;
    if (firsts.some((first, group) => first + lengths[group] === channels + 1)) return 1;
  }
  throw badOgip("F_CHAN has no TLMIN, so it may count from 0 or from 1; add that keyword with fthedit");
}

function groupReader(table: FitsTable) {
  const counts = required(table, "N_GRP").values();
  const [firsts, lengths] = [required(table, "F_CHAN"), required(table, "N_CHAN")];
  return (energy: number) => {
    const count = counts[energy];
    if (!(Number.isInteger(count) && count >= 0 && count <= Math.min(firsts.length(energy), LIMITS.channels))) {
      throw badOgip("N_GRP counts more groups than F_CHAN holds");
    }
    return {
      firsts: firsts.cell(energy, new Float64Array(count)),
      lengths: lengths.cell(energy, new Float64Array(count)),
    };
  };
}

/** A function of its own, so that it is optimised within the first few rows. */
function addRun(sums: Float64Array, to: number, values: Float64Array, from: number, length: number): void {
  for (let i = 0; i < length; i++) sums[to + i] += values[from + i];
}

function rowReader(table: FitsTable, origin: number, channels: number): Rmf["row"] {
  const groups = groupReader(table);
  const matrix = required(table, "MATRIX");
  const [packed, spread] = [new Float64Array(channels), new Float64Array(channels)];
  return (energy): MatrixRow => {
    const { firsts, lengths } = groups(energy);
    let [start, end, total] = [channels, 0, 0];
    for (let group = 0; group < firsts.length; group++) {
      const [first, length] = [firsts[group] - origin, lengths[group]];
      if (length === 0) continue;
      total += length;
      if (
        !(
          Number.isInteger(first) &&
          Number.isInteger(length) &&
          first >= 0 &&
          length > 0 &&
          first + length <= channels &&
          total <= channels
        )
      ) {
        throw badOgip("F_CHAN and N_CHAN reach outside the channels of EBOUNDS");
      }
      start = Math.min(start, first);
      end = Math.max(end, first + length);
    }
    const values = finite(matrix.cell(energy, packed.subarray(0, total)), "MATRIX");
    if (total === 0) return { start: 0, values };
    if (firsts.length === 1) return { start, values };
    spread.fill(0, start, end);
    for (let group = 0, at = 0; group < firsts.length; at += lengths[group++])
      addRun(spread, firsts[group] - origin, values, at, lengths[group]);
    return { start, values: spread.subarray(start, end) };
  };
}

/** Rows of probabilities sum to 1 at most. The header decides only for an area under a few cm². */
function includesArea(hdu: Hdu, energyCount: number, row: Rmf["row"]): boolean {
  for (let energy = 0; energy < energyCount; energy += Math.ceil(energyCount / 32)) {
    if (sum(row(energy).values) > 2) return true;
  }
  return hdu.header.text("HDUCLAS3")?.toUpperCase() === "FULL";
}
