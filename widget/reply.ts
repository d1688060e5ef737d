import { resultFigures } from "../core/figures/result.ts";
import type { OpticalSummary } from "../core/optical/results.ts";
import type { Problem } from "../core/problem.ts";
import type { Result } from "../core/reply.ts";

/** The service's reply. A stored result may come without its envelope. */
export interface Reply {
  software?: { version: string };
  model?: { name: string; version: string };
  results: Result[];
  summary?: OpticalSummary;
}

/** The service's refusal, with its RFC 9457 problem. */
export class Refusal extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.detail);
    this.problem = problem;
  }
}

export type Stored = Reply | Result | Result[];

/** A reply, one result or a list of them, as an archive has kept it. */
export function storedReply(stored: Stored): Reply {
  try {
    const reply = "results" in stored ? stored : { results: [stored].flat() };
    const known = (result: Result) =>
      result.notes.length >= 0 && ["lines", "status", "error"].some((key) => key in result);
    reply.results.forEach(resultFigures);
    if (reply.results.length > 0 && reply.results.every(known)) return reply;
  } catch {
    // Whatever cannot be drawn gets the one message below.
  }
  throw new Error("This is not a discwind result. Store the whole reply, made with include=curves.");
}
