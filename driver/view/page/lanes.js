// Lays the slices out: a lane for each CPU and each thread, and in it rows that do not overlap.

import {isPoint} from 'trace.js';

/** @typedef {import('trace.js').Slice} Slice */
/** @typedef {import('trace.js').Trace} Trace */
/** @typedef {import('trace.js').Track} Track */

/**
 * @typedef {object} Row
 * @property {Lane} lane
 * @property {number} top in pixels, from the top of the lane
 * @property {number} height
 * @property {Slice[]} slices
 * @property {'box' | 'strip' | 'tick'} style
 */

/**
 * @typedef {object} Lane
 * @property {string} label
 * @property {Track | undefined} track a CPU has none
 * @property {number} top NaN while the filter hides it
 * @property {number} height
 * @property {Row[]} rows
 * @property {TimeBins} leftOut
 */

const ROW_HEIGHTS = {box: 16, strip: 4, tick: 8};
const LANE_PADDING = 3;
const LEAST_LANE_HEIGHT = 22;
// What lies deeper shares the last row.
const MOST_ROWS = 32;

/** @param {Slice} slice */
function isRunning(slice) {
  return slice.kind.family === 'running' && !isPoint(slice);
}

/**
 * Each slice goes in the first row that is free at its start, which puts it below those around it.
 * @param {Slice[]} slices
 */
function stack(slices) {
  /** @type {Slice[][]} */
  const rows = [];
  /** @type {number[]} */
  const ends = [];
  for (const slice of slices) {
    const free = ends.findIndex((end) => end <= slice.start);
    const depth = Math.min(free < 0 ? ends.length : free, MOST_ROWS - 1);
    rows[depth] = rows[depth] || [];
    rows[depth].push(slice);
    ends[depth] = slice.start + slice.duration;
  }
  return rows;
}

/**
 * @param {string} label
 * @param {TimeBins} leftOut
 * @param {[Row['style'], Slice[]][]} contents
 * @param {Track} [track]
 */
function makeLane(label, leftOut, contents, track) {
  /** @type {Lane} */
  const lane = {label, track, top: 0, height: 0, rows: [], leftOut};
  let top = LANE_PADDING;
  for (const [style, slices] of contents.filter((content) => content[1].length > 0)) {
    lane.rows.push({lane, top, height: ROW_HEIGHTS[style], slices, style});
    top += ROW_HEIGHTS[style] + 1;
  }
  lane.height = Math.max(top + LANE_PADDING - 1, LEAST_LANE_HEIGHT);
  if (lane.rows.length === 1) {
    lane.rows[0].height = lane.height - 2 * LANE_PADDING;
  }
  return lane;
}

/** @param {Track} track */
function threadLane(track) {
  const {label, leftOut, slices} = track;
  const intervals = slices.filter((slice) => !isPoint(slice) && !isRunning(slice));
  const boxRows = [
    ...stack(intervals.filter((slice) => !slice.isAsync)),
    ...stack(intervals.filter((slice) => slice.isAsync)),
  ];
  return makeLane(label, leftOut, [
    ['strip', slices.filter(isRunning)],
    ...boxRows.map((row) => /** @type {['box', Slice[]]} */ (['box', row])),
    ['tick', slices.filter(isPoint)],
  ], track);
}

/**
 * A trace without switches only tells on which CPU each event happened.
 * @param {Trace} trace
 */
function cpuLanes(trace) {
  const hasSwitches = trace.kinds.some((kind) => kind.family === 'running');
  const byCpu = new Map(trace.data.cpus.map(({id}) => [id, /** @type {Slice[]} */ ([])]));
  for (const slice of trace.slices) {
    const slices = byCpu.get(slice.cpu);
    if (slices && !trace.arrows.has(slice) && (isRunning(slice) || !hasSwitches)) {
      slices.push(slice);
    }
  }
  return trace.data.cpus.map(({id, leftOut}) =>
    makeLane(`CPU ${id}`, leftOut, [[hasSwitches ? 'box' : 'tick', byCpu.get(id) || []]]));
}

/** @param {Trace} trace */
function makeLanes(trace) {
  // Idle, unknown and shared threads go last.
  const isLast = (/** @type {TrackData} */ {tid}) => Number(tid <= 0);
  const tracks = [...trace.tracks].sort((a, b) =>
    isLast(a) - isLast(b) || a.pid - b.pid || a.tid - b.tid || a.label.localeCompare(b.label));
  return [...cpuLanes(trace), ...tracks.map(threadLane)];
}

export class Layout {
  /** @param {Trace} trace */
  constructor(trace) {
    this.all = makeLanes(trace);
    this.byTrack = new Map(this.all.map((lane) => [lane.track, lane]));
    /** @type {(Row | undefined)[]} by the slice's index: its row in its thread's lane */
    this.rows = new Array(trace.slices.length).fill(undefined);
    for (const row of this.all.flatMap((lane) => lane.track ? lane.rows : [])) {
      for (const {index} of row.slices) {
        this.rows[index] = row;
      }
    }
    this.shown = this.all;
    this.height = 0;
    this.filter('');
  }

  /** @param {string} text */
  filter(text) {
    this.shown = this.all.filter(({label}) => label.toLowerCase().includes(text.toLowerCase()));
    this.height = 0;
    for (const lane of this.all) {
      lane.top = NaN;
    }
    for (const lane of this.shown) {
      lane.top = this.height;
      this.height += lane.height;
    }
  }

  /** @param {[Lane, Lane]} [ends] the first and the last; without them, all */
  shownAmong(ends) {
    const {all} = this;
    return ends ? all.slice(all.indexOf(ends[0]), all.indexOf(ends[1]) + 1)
      .filter(({top}) => top >= 0) : this.shown;
  }

  /** @param {Track} track */
  laneOf(track) {
    return /** @type {Lane} */ (this.byTrack.get(track));
  }

  /**
   * The nearest of those that are shown.
   * @param {number} y
   * @returns {Lane | undefined}
   */
  laneAt(y) {
    return this.shown.find(({top, height}) => y < top + height) || this.shown.slice(-1)[0];
  }

  /**
   * The middle of a slice's row, or of the lane's first. NaN if the lane is hidden.
   * @param {Track} track
   * @param {Slice | undefined} slice
   */
  heightOf(track, slice) {
    const row = slice && this.rows[slice.index];
    return row ? row.lane.top + row.top + row.height / 2 :
      this.laneOf(track).top + LEAST_LANE_HEIGHT / 2;
  }
}
