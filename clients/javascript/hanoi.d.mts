export type Peg = "A" | "B" | "C";
/** Each peg from bottom to top. Disk 1 is the smallest. */
export type Pegs = Record<Peg, number[]>;

export interface Hello {
  type: "hello";
  protocol: number;
  id: string;
  disks: number;
  start: Pegs;
  goal: Pegs;
  first: bigint;
  total: bigint | null;
  step: bigint;
  pegs: Pegs;
  live: boolean;
  /** In a move list that has one: the step of the move that carries `better`. */
  first_wasteful?: { step: number; better: Move["better"] };
}

export interface Move {
  type: "move";
  step: bigint;
  disk: number;
  from: Peg;
  to: Peg;
  /** Scheduled seconds since the move before. */
  delay: number;
  before: Pegs;
  after: Pegs;
  /** With stack=1: the open recursive calls, outermost first. */
  stack?: { disks: number; from: Peg; to: Peg; via: Peg }[];
  /** On a move list's first wasteful move; null if the goal had been reached. */
  better?: { disk: number; from: Peg; to: Peg } | null;
}

export interface Clock {
  type: "clock";
  /** Where the clock was last set. This is not the step that the stream is at. */
  step: bigint;
  at: number;
  rate: number;
  paused: boolean;
}

export interface End {
  type: "end";
  step: bigint;
  reason: "solved" | "limit" | "stopped" | "illegal" | "unfinished";
  message?: string;
}

export class StreamError extends Error {
  code: string;
}

export interface Options {
  /** Seconds to keep trying after the connection is lost. The default is 30. */
  retryFor?: number;
  /** Seconds that the server has to answer. The default is 10. */
  timeout?: number;
  signal?: AbortSignal;
  /** Called with true when a connection is made, and with false when it is lost. */
  onConnectionChange?: (connected: boolean) => void;
}

/**
 * One `hello`, each move once, and `end`, however often the connection is lost.
 * Throws a StreamError at the server's `error`, or after `retryFor` seconds without a
 * connection.
 */
export function events(
  url: string | URL,
  options?: Options,
): AsyncGenerator<Hello | Move | Clock | End, void>;
