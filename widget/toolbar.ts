import { html } from "lit";
import { drawForPrint, toSvg } from "../core/figures/svg.ts";
import type { Figure, Range } from "../core/figures/types.ts";
import type { Result } from "../core/reply.ts";
import { toCsv } from "./csv.ts";
import { download } from "./download.ts";
import { toPngBlob } from "./paint.ts";
import type { Move } from "./zoom.ts";

export const ZOOM_IN: Move = { factor: 2 / 3 };
export const ZOOM_OUT: Move = { factor: 3 / 2 };
export const ZOOM_RESET: Move = { factor: Number.POSITIVE_INFINITY };

export function zoomButtons(zoomed: boolean, move: (move: Move) => void) {
  const button = (label: string, text: string, zoom: Move, enabled: boolean) =>
    html`<button part="button" aria-label=${label} aria-disabled=${!enabled} @click=${() => move(zoom)}>${text}</button>`;
  return html`<span class="group" role="group" aria-label="Zoom">
    ${button("Zoom in", "+", ZOOM_IN, true)}${button("Zoom out", "−", ZOOM_OUT, zoomed)}${button("Reset zoom", "Reset", ZOOM_RESET, zoomed)}
  </span>`;
}

/** The pictures are of the part on show, on white and at a journal's width, whatever the theme and the screen. */
export function exportButtons(figure: Figure, stem: string, zoom?: Range, results?: Result[]) {
  const formats = {
    SVG: () => toSvg(figure, zoom),
    PNG: () => toPngBlob(drawForPrint(figure, zoom)),
    CSV: () => toCsv(figure, results),
  };
  const buttons = Object.entries(formats).map(([format, make]) => {
    const save = async () => download(`${stem}.${figure.name}.${format.toLowerCase()}`, await make());
    return html`<button part="button" aria-label="Save ${format}" @click=${save}>${format}</button>`;
  });
  return html`<span class="group end" role="group" aria-label="Save the figure">${buttons}</span>`;
}
