import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import type { Figure } from "../core/figures/types.ts";
import type { Result } from "../core/reply.ts";
import { tabs } from "./tabs.ts";
import type { Change, View } from "./view.ts";

/** By time, where every spectrum has one. Unreadable inputs go last, so that the widget opens on an answer. */
export function inOrder(results: Result[]): Result[] {
  const read = results.filter((result) => !("error" in result));
  if (read.every(({ mjd }) => mjd !== undefined)) read.sort((a, b) => (a.mjd ?? 0) - (b.mjd ?? 0));
  return [...read, ...results.filter((result) => "error" in result)];
}

const go = (change: Change, epoch: number) => change({ epoch, trial: undefined });

export function stepper(results: Result[], { epoch }: View, change: Change) {
  const last = results.length - 1;
  const step = (by: number, label: string, sign: string) =>
    html`<button part="button" aria-label=${label} aria-disabled=${!results[epoch + by]}
      @click=${() => results[epoch + by] && go(change, epoch + by)}>${sign}</button>`;
  const place = `${epoch + 1} of ${last + 1}`;
  return html`<div class="stepper" part="stepper">
    ${step(-1, "Previous spectrum", "←")}
    <input type="range" aria-label="Spectrum" aria-valuetext="${place}: ${results[epoch].id}" min="0" max=${last}
      .value=${live(String(epoch))} @input=${({ target }: { target: HTMLInputElement }) => go(change, target.valueAsNumber)} />
    ${step(1, "Next spectrum", "→")}
    <span>${place}</span>
  </div>`;
}

const LABELS: Record<string, string> = {
  timeline: "Timeline",
  parameters: "Parameters against time",
  excesses: "Excesses diagram",
  mean: "Mean profiles",
  hardness: "Hardness and intensity",
};

/** The set's figures, for the line on show. The first has a column to itself, where there is room for two. */
export function setReport(figures: Figure[], line: string | undefined, results: Result[], view: View, change: Change) {
  const kindOf = ({ name }: Figure) => name.replace(`-${line}`, "");
  const [first, ...others] = figures.filter((figure) => kindOf(figure) in LABELS);
  if (!first) return nothing;
  const column = (id: string, choices: Figure[]) => {
    const shown = choices.find((figure) => kindOf(figure) === view.setTab) ?? choices[0];
    const all = choices.map((figure) => ({ key: kindOf(figure), label: LABELS[kindOf(figure)] }));
    const panel = html`<discwind-plot .figure=${shown} stem="set" .results=${results} .selected=${view.epoch}
        @pick=${({ detail }: CustomEvent<number>) => go(change, detail)}></discwind-plot>
      <p class="caption small">${shown.title}. ${shown.caption}</p>`;
    return html`<div>${tabs(id, "The set", all, kindOf(shown), (setTab) => choices.length > 1 && change({ setTab }), panel)}</div>`;
  };
  return html`<div class="set" part="set">${column("time", [first])}${others.length > 0 ? column("set", others) : nothing}</div>`;
}
