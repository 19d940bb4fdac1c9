// The parts of the data that flame graphs and a script's results are made from.

type Unit = '' | 'ns' | 'bytes' | 'percent';

interface CallTree {
  /** The weight of the stacks that have lost their narrowest frames. */
  folded: number;
  /**
   * The first is the root, and each comes after its caller. A weight includes the callees'. A label
   * is no function, but such as a thread's name.
   */
  frames: [caller: number, name: string, weight: number, isLabel?: number][];
  unit?: Unit;
  /** The weight that stands for 1, if it is not 1. */
  parts?: number;
}

interface ComparisonData {
  /** With hardly any of its slices. */
  old: TraceData;
  tables: Difference[];
}

/** An aggregation, or one column of a table, in two traces. */
interface Difference {
  title: string;
  column: string;
  /** For a histogram, of its buckets. */
  unit: Unit;
  keyNames: string[];
  rowCount: number;
  rows: {keys: string[], bucket?: [Bound, Bound], isReal?: boolean, old?: string, new?: string}[];
  trees?: [CallTree, CallTree];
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
  columns: {name: string, unit: Unit, isNumber: boolean, isAmount: boolean}[];
  /** The first ones. A number is shown with its unit, and also comes with all its digits. */
  rows: [shown: string, digits?: string][][];
}

/** Of a bucket of doubles, it may be "NaN", "Infinity" or "-Infinity". */
type Bound = number | string;
type Bin = [low: Bound, high: Bound, count: number];

interface Table {
  name: string;
  function: string;
  /** For a histogram, of its buckets. */
  unit: Unit;
  /** Whether it only serves to make the script's other tables. */
  isWorking: boolean;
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
}

interface Series {
  title: string;
  unit: Unit;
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
