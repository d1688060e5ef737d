import { html, nothing } from "lit";
import { count } from "../core/figures/numbers.ts";
import type { Result } from "../core/reply.ts";
import { privacy } from "./privacy.ts";
import type { Reply } from "./reply.ts";

const PAPERS = {
  optical: {
    authors: "Mata Sánchez et al. (2023)",
    title: "Ask The Machine: Systematic detection of wind-type outflows in low-mass X-ray binaries",
    arxiv: "2306.12475",
  },
  xray: {
    authors: "Tregidga et al. (2024)",
    title: "Rapid Spectral Parameter Prediction for Black Hole X-Ray Binaries using Physicalized Autoencoders",
    arxiv: "2310.17249",
  },
};

/** The notes, the versions, what to cite, and what was sent. */
export function about({ software, model, results }: Reply, { notes }: Result, api?: string) {
  const { authors, title, arxiv } = PAPERS[results.some((result) => "lines" in result) ? "optical" : "xray"];
  const versions = [software && `discwind ${software.version}`, model && `model ${model.name}@${model.version}`].filter(
    Boolean,
  );
  return html`
    ${
      notes.length > 0
        ? html`<details part="notes">
            <summary>${count(notes.length, "note")} on what was assumed or left out</summary>
            <ul>${notes.map(({ message }) => html`<li>${message}</li>`)}</ul>
          </details>`
        : nothing
    }
    <details part="about">
      <summary>Citing and privacy <span class="small">${versions.join(", ")}</span></summary>
      <p>Cite discwind with its version and its model's, and the paper that its method starts from: ${authors},
        <i>${title}</i>, <a href="https://arxiv.org/abs/${arxiv}" rel="noreferrer">arXiv:${arxiv}</a>.</p>
      <p>${privacy(api)}</p>
    </details>`;
}
