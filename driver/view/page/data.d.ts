// The JSON that the program puts in a page. Times are nanoseconds from the trace's first event, or
// in a trace without timestamps the number of firings before.

interface PageData {
  title: string;
  messages: {grave: boolean, text: string}[];
  trace: TraceData;
  script?: ScriptData;
  comparison?: ComparisonData;
}

interface TraceData {
  format: string;
  timed: boolean;
  /** The first event's `timestamp`, in decimal. */
  origin: string;
  /** Its date, or empty. */
  began: string;
  /** When something first happens. */
  firstEvent: number;
  length: number;
  leftOut: LeftOutGrid;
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
  isAsync: number, fields: string, relations: 0 | Relations | ArrowEnds,
];

/**
 * See TimeShare in nesting.h. `span` and `parent` are serials, or 0. `notSelf` and `notHeld` are
 * what those lack of the duration, and `within` is a kind, or -1.
 */
type Relations = [
  span: number, parent: number, notSelf: number, notHeld: number, within: number, isRepeat: number,
];

/** Of a flow's arrow: the serials of two spans, or 0. A backward one ends before it begins. */
type ArrowEnds = [to: number, from: number, toTrack: number, isBackward: number];

/** See left_out_grid.h. */
interface LeftOutGrid {
  width: number;
  /** If not, there are no cells. */
  whole: boolean;
  cells: [
    bin: number, track: number, kind: number, starts: number, carried: number, total: number,
    self: number, longest: number,
  ][];
}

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
  hasParents: boolean;
  /** Of its finished intervals, with each moment once; and without what lies within them. */
  total: number;
  self: number;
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
