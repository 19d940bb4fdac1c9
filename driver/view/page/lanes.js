// Lays the slices out: a lane for each CPU and each thread, and in it rows that do not overlap.

import {Shape} from 'trace.js';

/** @typedef {import('trace.js').Slice} Slice */
/** @typedef {import('trace.js').Trace} Trace */

/**
 * `top` is in pixels, from the top of the lane.
 * @typedef {{top: number, height: number, slices: Slice[], style: 'box' | 'strip' | 'tick'}} Row
 * @typedef {{label: string, isCpu: boolean, height: number, rows: Row[], leftOut: TimeBins}} Lane
 */

const ROW_HEIGHTS = {box: 16, strip: 4, tick: 8};
const LANE_PADDING = 3;
const LEAST_LANE_HEIGHT = 22;
// What lies deeper shares the last row.
const MOST_ROWS = 32;

/** @param {Slice} slice */
function isTick({shape}) {
  return shape === Shape.POINT || shape === Shape.UNOPENED;
}

/** @param {Slice} slice */
function isRunning(slice) {
  return slice.kind.family === 'running' && !isTick(slice);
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
 * @returns {Lane}
 */
function makeLane(label, leftOut, contents, isCpu = false) {
  const rows = [];
  let top = LANE_PADDING;
  for (const [style, slices] of contents.filter((content) => content[1].length > 0)) {
    rows.push({top, height: ROW_HEIGHTS[style], slices, style});
    top += ROW_HEIGHTS[style] + 1;
  }
  const height = Math.max(top + LANE_PADDING - 1, LEAST_LANE_HEIGHT);
  if (rows.length === 1) {
    rows[0].height = height - 2 * LANE_PADDING;
  }
  return {label, isCpu, height, rows, leftOut};
}

/** @param {import('trace.js').Track} track */
function threadLane({label, leftOut, slices}) {
  const intervals = slices.filter((slice) => !isTick(slice) && !isRunning(slice));
  const boxRows = [
    ...stack(intervals.filter((slice) => !slice.isAsync)),
    ...stack(intervals.filter((slice) => slice.isAsync)),
  ];
  return makeLane(label, leftOut, [
    ['strip', slices.filter(isRunning)],
    ...boxRows.map((row) => /** @type {['box', Slice[]]} */ (['box', row])),
    ['tick', slices.filter(isTick)],
  ]);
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
    if (slices && (isRunning(slice) || !hasSwitches)) {
      slices.push(slice);
    }
  }
  return trace.data.cpus.map(({id, leftOut}) =>
    makeLane(`CPU ${id}`, leftOut, [[hasSwitches ? 'box' : 'tick', byCpu.get(id) || []]], true));
}

/** @param {Trace} trace */
export function makeLanes(trace) {
  // Idle, unknown and shared threads go last.
  const isLast = (/** @type {TrackData} */ {tid}) => Number(tid <= 0);
  const tracks = [...trace.tracks].sort((a, b) =>
    isLast(a) - isLast(b) || a.pid - b.pid || a.tid - b.tid || a.label.localeCompare(b.label));
  return [...cpuLanes(trace), ...tracks.map(threadLane)];
}
