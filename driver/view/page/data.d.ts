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

interface CallTree {
  folded: number;
  frames: [caller: number, name: string, weight: number][];
}

interface ScriptData {
  /** Of the quickest tick, or 0. */
  period: number;
  text: string;
  textLeftOut: number;
  rowTables: RowTable[];
  tables: Table[];
  series: Series[];
  moreSeries: boolean;
}

/** What row() has added to a table. */
interface RowTable {
  name: string;
  rowCount: number;
  /** An amount is a number that measures something, unlike a pid or a moment. */
  columns: {name: string, isNumber: boolean, isAmount: boolean}[];
  /** The first ones. A number is shown with its unit, and also comes with all its digits. */
  rows: [shown: string, digits?: string][][];
}

/** Of a bucket of doubles, it may be "NaN", "Infinity" or "-Infinity". */
type Bound = number | string;
type Bin = [low: Bound, high: Bound, count: number];

interface Table {
  name: string;
  function: string;
  histogram: boolean;
  realBuckets?: boolean;
  /** The same for the aggregations of one printa(), and 0 if it was never printed. */
  report: number;
  time: number;
  rowCount: number;
  numericKeys: boolean[];
  /** The greatest values first. */
  rows: {keys: string[], value: string, bins: Bin[]}[];
  flame?: CallTree;
  /** If the values are doubles, the flame's weight that stands for 1. */
  flameParts?: number;
}

interface Series {
  title: string;
  example: string;
  history: ValueHistory;
}

interface ValueHistory {
  histogram: boolean;
  realBuckets?: boolean;
  /** The heaviest first. */
  keys: string[];
  keyCount: number;
  moreKeys: boolean;
  /** How many moments each one stands for. */
  stride: number;
  moments: [time: number, readings: [key: number, value: number, low: Bound, high: Bound][]][];
}
