import { xmlText } from "../tables/escape.ts";
import { draw } from "./draw.ts";
import { LIGHT } from "./palette.ts";
import { type Figure, node, type Range, type SvgNode } from "./types.ts";

/** Prints at 7.5 inches, a journal's full width, with 9 pt text. */
const WIDTH_PX = 720;

function serialise(item: SvgNode | string): string {
  if (typeof item === "string") return xmlText(item);
  const attributes = Object.entries(item.attributes).map(([name, value]) =>
    value === undefined ? "" : ` ${name}="${xmlText(String(value))}"`,
  );
  return `<${item.tag}${attributes.join("")}>${item.children.map(serialise).join("")}</${item.tag}>`;
}

export const drawForPrint = (figure: Figure, zoom?: Range): SvgNode =>
  draw(figure, { widthPx: WIDTH_PX, palette: LIGHT, heading: true, zoom }).svg;

/** A standalone SVG file, on white, whose text stays editable. */
export function toSvg(figure: Figure, zoom?: Range): string {
  const svg = drawForPrint(figure, zoom);
  const attributes = { xmlns: "http://www.w3.org/2000/svg", role: "img", ...svg.attributes };
  const words = [node("title", {}, figure.title), node("desc", {}, figure.caption)];
  return `${serialise(node("svg", attributes, ...words, ...svg.children))}\n`;
}
