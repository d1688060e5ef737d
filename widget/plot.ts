import { html, LitElement, nothing, type PropertyValues, svg } from "lit";
import { draw, fullRange } from "../core/figures/draw.ts";
import type { Figure, Range } from "../core/figures/types.ts";
import type { Result } from "../core/reply.ts";
import { toElement } from "./paint.ts";
import { describe, nearest, type Stop, stopsOf } from "./readout.ts";
import { THEMED } from "./theme.ts";
import { exportButtons, ZOOM_IN, ZOOM_OUT, ZOOM_RESET, zoomButtons } from "./toolbar.ts";
import { type Move, moved } from "./zoom.ts";

const HINT = "Point, or use the arrow keys, to read values. Ctrl+wheel zooms, and a drag pans.";
const KEY_HINT = "The arrow keys read values. Plus and minus zoom, and Shift with an arrow pans.";
const SET_HINT = "The ring marks the spectrum on show. A click or Enter opens another.";
const KEY_MOVES: Record<string, Move> = { "+": ZOOM_IN, "=": ZOOM_IN, "-": ZOOM_OUT, 0: ZOOM_RESET };
const DRAG_PX = 4;

/** `stem` starts the names of exported files, and `controls` join the toolbar. */
export const plot = (figure: Figure | undefined, stem: string, controls?: unknown) =>
  figure
    ? html`<discwind-plot .figure=${figure} .stem=${stem} .controls=${controls}></discwind-plot>`
    : html`<p class="reason">There are no curves to draw. A stored result needs include=curves.</p>`;

/** A figure that can be zoomed, panned, read and saved. In a set's figure, a `pick` event names the point chosen. */
export class PlotElement extends LitElement {
  static override properties = {
    figure: {},
    stem: {},
    controls: {},
    results: {},
    selected: {},
    widthPx: { state: true },
    zoom: { state: true },
    cursor: { state: true },
  };

  declare figure: Figure;
  declare stem: string;
  declare controls?: unknown;
  declare results?: Result[];
  declare selected?: number;
  declare private widthPx?: number;
  declare private zoom?: Range;
  declare private cursor?: Stop & { spoken?: boolean };

  #picture?: SVGElement;
  /** By panel. */
  #stops: Stop[][] = [];
  #edgesPx = [0, 1];
  #drag?: { xPx: number; moving: boolean };
  // On the next frame, since drawing changes the height, and a resize within a resize is an error in the page's console.
  #resizes = new ResizeObserver(() => requestAnimationFrame(() => this.#measure()));

  protected override createRenderRoot() {
    return this;
  }

  override connectedCallback() {
    super.connectedCallback();
    this.#resizes.observe(this);
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.#resizes.disconnect();
  }

  #measure() {
    if (this.clientWidth > 0) this.widthPx = Math.max(220, this.clientWidth);
  }

  protected override willUpdate(changed: PropertyValues) {
    if (!this.widthPx) this.#measure();
    const { figure, widthPx } = this;
    // A zoom survives a slider's move or a step to the next epoch, which keep the axis.
    const axisOf = (shown?: Figure) => JSON.stringify([shown?.name, shown?.x]);
    if (changed.has("figure") && axisOf(changed.get("figure")) !== axisOf(figure)) this.zoom = undefined;
    if (!widthPx || !["figure", "widthPx", "zoom"].some((name) => changed.has(name))) return;
    const drawing = draw(figure, { widthPx, palette: THEMED, heading: false, zoom: this.zoom });
    this.#picture = toElement(drawing.svg);
    this.#picture.setAttribute("aria-hidden", "true");
    this.#stops = drawing.frames.map(stopsOf);
    this.#edgesPx = drawing.frames[0].x.range();
    const { cursor } = this;
    const same = (stop: Stop) =>
      stop.mark === cursor?.mark && stop.index === cursor.index && stop.frame.panel === cursor.frame.panel;
    this.cursor = this.#stops.flat().find(same);
  }

  /** Zooms about `xPx`, or else about the cursor. */
  #move = (move: Move, xPx = this.cursor?.xPx) => {
    const [left, right] = this.#edgesPx;
    const about = xPx === undefined ? 0.5 : Math.max(0, Math.min(1, (xPx - left) / (right - left)));
    this.zoom = moved(this.figure.x, fullRange(this.figure), this.zoom, { about, ...move });
  };

  #pick() {
    if (this.cursor?.member !== undefined) this.dispatchEvent(new CustomEvent("pick", { detail: this.cursor.member }));
  }

  #onPointer(event: PointerEvent & { currentTarget: HTMLElement }) {
    const { offsetX, offsetY, type } = event;
    const drag = this.#drag;
    if (type === "pointerdown") {
      this.#drag = { xPx: offsetX, moving: false };
      event.currentTarget.setPointerCapture(event.pointerId);
    } else if (type !== "pointermove") {
      this.#drag = undefined;
      if (type === "pointerup" && drag && !drag.moving) this.#pick();
      else if (event.pointerType === "mouse") this.cursor = undefined;
      return;
    } else if (drag && this.zoom && (drag.moving || Math.abs(offsetX - drag.xPx) > DRAG_PX)) {
      this.#drag = { xPx: offsetX, moving: true };
      this.#move({ shift: (drag.xPx - offsetX) / (this.#edgesPx[1] - this.#edgesPx[0]) });
      return;
    }
    const stops = this.#stops.find(([first]) => first && offsetY <= first.frame.y.range()[0]);
    this.cursor = stops && nearest(stops, offsetX, offsetY);
  }

  /** A plain wheel is the page's. A trackpad's pinch arrives as Ctrl+wheel. */
  #onWheel(event: WheelEvent) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.#move({ factor: Math.exp(Math.max(-0.4, Math.min(0.4, event.deltaY / 100))) }, event.offsetX);
  }

  #onKey(event: KeyboardEvent) {
    const { key, shiftKey } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { cursor } = this;
    const panels = this.#stops.filter((stops) => stops.length > 0);
    const panel = Math.max(
      0,
      panels.findIndex(([first]) => first.frame === cursor?.frame),
    );
    const stops = panels[panel] ?? [];
    const at = stops.findIndex(({ mark, index }) => mark === cursor?.mark && index === cursor.index);
    const along = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const across = { ArrowUp: -1, ArrowDown: 1 }[key];
    const rest = (stop?: Stop) => {
      if (stop) this.cursor = { ...stop, spoken: true };
    };
    if (key in KEY_MOVES) this.#move(KEY_MOVES[key]);
    else if (along && shiftKey) this.#move({ shift: along / 5 });
    else if (along) rest(stops[at < 0 ? stops.length >> 1 : at + along]);
    else if (across && cursor) rest(nearest(panels[panel + across] ?? [], cursor.xPx, cursor.yPx));
    else if (key === "Home" || key === "End") rest(stops.at(key === "Home" ? 0 : -1));
    else if (key === "Enter") this.#pick();
    else if (key === "Escape" && cursor) this.cursor = undefined;
    else return;
    event.preventDefault();
  }

  protected override render() {
    const { figure, cursor, zoom } = this;
    const rings =
      this.selected === undefined ? [] : this.#stops.flat().filter(({ member }) => member === this.selected);
    const whose = cursor?.member === undefined ? "" : `${this.results?.[cursor.member].id} · `;
    const reading = cursor && whose + describe(figure, cursor);
    return html`<div class="plot" part="plot" role="application" aria-roledescription="interactive figure" tabindex="0"
        aria-label="${figure.title}. ${figure.caption}" aria-description=${KEY_HINT} ?data-zoomed=${zoom}
        @pointerdown=${this.#onPointer} @pointermove=${this.#onPointer} @pointerup=${this.#onPointer}
        @pointercancel=${this.#onPointer} @pointerleave=${this.#onPointer}
        @wheel=${this.#onWheel} @keydown=${this.#onKey} @dblclick=${() => this.#move(ZOOM_RESET)}>
        ${this.#picture}
        <svg class="overlay" aria-hidden="true">
          ${rings.map(({ xPx, yPx }) => svg`<circle class="ring" cx=${xPx} cy=${yPx} r="9"></circle>`)}
          ${cursor ? svg`<path d="M${cursor.xPx} ${cursor.frame.y.range().join("V")}"></path><circle cx=${cursor.xPx} cy=${cursor.yPx} r="4"></circle>` : nothing}
        </svg>
      </div>
      <p class="readout small" part="readout">${reading ?? (rings.length > 0 ? SET_HINT : HINT)}</p>
      <p class="hidden" role="status">${cursor?.spoken ? reading : ""}</p>
      <div class="row" part="toolbar">
        ${this.controls}${zoomButtons(zoom !== undefined, this.#move)}${exportButtons(figure, this.stem, zoom, this.results)}
      </div>`;
  }
}
