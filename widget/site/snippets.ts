import { xmlText } from "../../core/tables/escape.ts";
import { ATTRIBUTES, ENDPOINTS, type Task } from "../options.ts";

/** What the visitor has just analysed, by the files' names. */
export interface Call {
  task: Task;
  spectra: string[];
  companions: Partial<Record<"background" | "arf" | "rmf", string>>;
  options: Record<string, string>;
}

export interface Pin {
  url: string;
  integrity: string;
}

const attribute = (name: string, value: string) => ` ${name}="${xmlText(value)}"`;

const shellWord = (word: string) => (/^[\w@=:./,-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

/** curl reads commas and semicolons in a name as its own syntax, unless the name is quoted. */
const formField = (field: string, name: string) =>
  `-F ${shellWord(`${field}=@${/^[\w.][\w.+-]*$/.test(name) ? name : `"./${name.replace(/["\\]/g, "\\$&")}"`}`)}`;

export function embedTag(origin: string, pin: Pin, { task, spectra, companions, options }: Call): string {
  const names: Record<string, string> = ATTRIBUTES[task];
  const attributes = [
    attribute(spectra.length > 1 ? "sources" : "src", spectra.map(encodeURIComponent).join(" ")),
    ...Object.entries(companions).map(([field, name]) => attribute(field, encodeURIComponent(name))),
    ...Object.entries(options).map(([option, value]) => attribute(names[option], value)),
  ];
  return [
    `<script type="module"${attribute("src", origin + pin.url)} crossorigin`,
    ` ${attribute("integrity", pin.integrity)}></script>`,
    `<discwind-spectrum${attributes.join("")}></discwind-spectrum>`,
  ].join("\n");
}

export function curlCall(origin: string, { task, spectra, companions, options }: Call): string {
  const url = new URL(ENDPOINTS[task], origin);
  url.search = new URLSearchParams(options).toString();
  const fields = [...spectra.map((name) => ["file", name]), ...Object.entries(companions)];
  return ["curl", ...fields.map(([field, name]) => formField(field, name)), shellWord(url.href)].join(" ");
}
