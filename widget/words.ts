import { count, formatNumber, formatProbability } from "../core/figures/numbers.ts";
import { LINES } from "../core/optical/lines.ts";
import type { ClassifiedLine, OpticalResult } from "../core/optical/results.ts";
import { windOf } from "../core/optical/wind.ts";
import type { Result } from "../core/reply.ts";
import type { XrayFit } from "../core/xray/results.ts";
import type { Reply } from "./reply.ts";

const list = (lines: Pick<ClassifiedLine, "line">[]) =>
  new Intl.ListFormat("en-GB").format(lines.map(({ line }) => LINES[line].label.replaceAll(" ", "\u00a0")));

export const classifiedLines = ({ lines }: OpticalResult) => lines.filter((line) => line.status === "ok");

function opticalSentence(result: OpticalResult): string {
  const lines = classifiedLines(result);
  if (lines.length === 0) return "No line could be classified, so this spectrum says nothing about a wind.";
  const { verdict, probability } = result.outflow;
  const odds = `(${verdict === "detected" ? "" : "outflow "}probability ${formatProbability(probability)})`;
  const outliers = lines.filter((line) => line.outlier);
  const caveat = outliers.length > 0 ? `; no class describes ${list(outliers)}, so look at the profile yourself` : "";
  const agreeing = lines.filter((line) => line.outflow.verdict === verdict);
  const where = agreeing.length > 0 ? list(agreeing) : "the lines taken together";
  if (verdict === "none") return `No sign of an outflow in ${where} ${odds}${caveat}.`;
  if (verdict === "uncertain") return `An outflow can be neither claimed nor ruled out ${odds}${caveat}.`;

  const wind = windOf(result, "absorptionVelocityKms");
  const whose = wind && agreeing.some(({ line }) => line !== wind.line) ? `${list([wind])}'s` : "a";
  const trough = wind === undefined ? "" : `, with ${whose} trough at ${formatNumber(wind.value)}\u00a0km/s`;
  return `An outflow is detected in ${where} ${odds}${trough}${caveat}.`;
}

function xraySentence({ quality, refined }: XrayFit): string {
  return refined ? quality.summary : `This is the network's proposal, not a best fit. ${quality.summary}`;
}

/** The answer in one plain sentence. */
export function sentenceOf(result: Result): string {
  if ("lines" in result) return opticalSentence(result);
  if ("error" in result) return result.error.detail;
  return result.status === "ok" ? xraySentence(result) : result.reason;
}

export function verdictOf({ results, summary }: Reply): string {
  if (results.length === 1) return sentenceOf(results[0]);
  const failed = results.filter((result) => "error" in result).length;
  const unread = failed > 0 ? ` ${count(failed, "input")} could not be read.` : "";
  const silent = results.filter((result) => "reason" in result).length;
  const unfitted = silent > 0 ? `, ${silent} of them with no signal to fit` : "";
  if (!summary) return `${count(results.length - failed, "spectrum", "spectra")}${unfitted}.${unread}`;
  const { spectra, verdicts, outflow } = summary;
  const overall = { detected: "shows an outflow", uncertain: "is inconclusive", none: "shows no outflow" }[
    outflow.verdict
  ];
  return (
    `${spectra} spectra: ${verdicts.detected} with an outflow, ${verdicts.uncertain} uncertain and ${verdicts.none} without. ` +
    `Allowing for its size, the set ${overall} (outflow probability ${formatProbability(outflow.probability)}).${unread}`
  );
}
