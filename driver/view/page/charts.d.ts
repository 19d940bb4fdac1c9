// The parts of the data that flame graphs and a script's results are made from.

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
