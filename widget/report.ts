import { html, LitElement, nothing, type PropertyValues } from "lit";
import { createSetFigures } from "../core/figures/set.ts";
import type { Figure } from "../core/figures/types.ts";
import type { Result } from "../core/reply.ts";
import { toXcm } from "../core/xray/xcm.ts";
import { about } from "./about.ts";
import { download } from "./download.ts";
import { inOrder, setReport, stepper } from "./epochs.ts";
import { opticalReport, shownLine } from "./optical.ts";
import type { Reply } from "./reply.ts";
import type { Change, View } from "./view.ts";
import { classifiedLines, sentenceOf, verdictOf } from "./words.ts";
import { xrayReport } from "./xray.ts";

const OUTFLOW_WORDS = { detected: "Outflow", uncertain: "Uncertain", none: "No outflow" };

function badgeOf(result: Result): [kind: string, word: string] {
  if ("error" in result) return ["failed", "Not read"];
  if ("lines" in result) {
    const { verdict } = result.outflow;
    return classifiedLines(result).length > 0 ? [verdict, OUTFLOW_WORDS[verdict]] : ["none", "No verdict"];
  }
  return result.status === "ok" ? [result.quality.verdict, `${result.quality.verdict} fit`] : ["none", "No signal"];
}

function header(result: Result, live: boolean) {
  const [kind, word] = badgeOf(result);
  const details = [result.object, result.mjd !== undefined && `MJD\u00a0${result.mjd.toFixed(4)}`].filter(Boolean);
  return html`<div part="header" aria-live=${live ? "polite" : "off"}>
    <p class="title" part="title"><b>${result.id}</b> <span class="small">${details.join(" · ")}</span></p>
    <p class="verdict" part="verdict"><span class="badge ${kind}">${word}</span> ${sentenceOf(result)}</p>
  </div>`;
}

/** One reply, and the visitor's place in it. It lives in <discwind-spectrum>'s shadow root, under its styles. */
export class ReportElement extends LitElement {
  static override properties = { reply: {}, api: {}, extra: {}, view: { state: true } };

  declare reply: Reply;
  declare api?: string;
  /** Another control for the footer. */
  declare extra?: unknown;
  declare private view: View;

  #results: Result[] = [];
  #setFigures: Figure[] = [];

  #change: Change = (change) => {
    this.view = { ...this.view, ...change };
  };

  protected override createRenderRoot() {
    return this;
  }

  protected override willUpdate(changed: PropertyValues<this>) {
    if (!changed.has("reply")) return;
    this.view = { epoch: 0, axis: "velocity" };
    this.#results = inOrder(this.reply.results);
    const set = createSetFigures();
    for (const result of this.#results) set.add(result);
    this.#setFigures = set.finish();
  }

  protected override render() {
    const { reply, view } = this;
    const [results, change] = [this.#results, this.#change];
    const result = results[view.epoch];
    const several = results.length > 1;
    const line = "lines" in result ? shownLine(result, view)?.line : undefined;
    const save = (label: string, name: string, text: () => string) =>
      html`<button part="button" @click=${() => download(name, text())}>${label}</button>`;
    return html`
      ${several ? html`<div class="summary" part="summary"><p>${verdictOf(reply)}</p>${stepper(results, view, change)}</div>` : nothing}
      ${header(result, several)}
      ${"lines" in result ? opticalReport(result, view, change) : nothing}
      ${"status" in result ? xrayReport(result, view, change) : nothing}
      ${setReport(this.#setFigures, line, results, view, change)}
      <div class="footer" part="footer">
        <div>${about(reply, result, this.api)}</div>
        <div class="row">
          ${save("Save JSON", `${several ? "set" : result.id}.json`, () => JSON.stringify(reply))}
          ${"parameters" in result ? save("Save .xcm", `${result.id}.xcm`, () => toXcm(result)) : nothing}
          ${this.extra}
        </div>
      </div>`;
  }
}
