// The JSON that the program puts in a page. Times are nanoseconds from the trace's first event, or
// in a trace without timestamps the number of firings before.

interface PageData {
  title: string;
  messages: {grave: boolean, text: string}[];
  trace: TraceData;
  script?: ScriptData;
}

interface TraceData {
  format: string;
  timed: boolean;
  /** The first event's `timestamp`, in decimal. */
  origin: string;
  /** Its date, or empty. */
  began: string;
  length: number;
  firings: number;
  /** In the order of time, outer ones first. */
  slices: SliceRow[];
  kinds: KindData[];
  tracks: TrackData[];
  cpus: {id: number, leftOut: TimeBins}[];
  flames: {title: string, tree: CallTree}[];
}

/** `cpu` is -1 if unknown, and `shape` is a SliceShape. */
type SliceRow = [
  start: number, duration: number, kind: number, track: number, cpu: number, shape: number,
  isAsync: number, fields: string,
];

interface TimeBins {
  width: number;
  counts: number[];
}

/** Of all the kind's intervals, on the page or not. */
interface Durations {
  count: number;
  total: number;
  min: number;
  max: number;
  p50: number;
  p90: number;
  p99: number;
  bands: [band: number, count: number][];
}

interface KindData {
  family: string;
  category: string;
  name: string;
  shared: boolean;
  points: number;
  unfinished: number;
  unopened: number;
  leftOut: number;
  longestLeftOut: number;
  durations: Durations;
  rate: TimeBins;
}

interface TrackData {
  pid: number;
  tid: number;
  name: string;
  shared: boolean;
  leftOut: TimeBins;
}
