// The rectangles of the lanes that are in sight.

import {labelOf} from 'fields.js';
import {themeColour} from 'theme.js';
import {Shape} from 'trace.js';

/** @typedef {import('trace.js').Slice} Slice */
/** @typedef {import('lanes.js').Row} Row */
/** @typedef {import('box_chart.js').Box<Slice>} Box */

/**
 * If there is an `isWanted`, the slices that it refuses fade.
 * @typedef {{selection?: Slice, isWanted?: (slice: Slice) => boolean}} Emphasis
 */

const FADED = 0.25;

/**
 * The stretches within the range where the bins are not empty.
 * @param {TimeBins} bins
 * @param {ChartScale} range
 */
function runsOf({width, counts}, range) {
  /** @type {[from: number, to: number][]} */
  const runs = [];
  const last = Math.min(counts.length - 1, range.max / width);
  for (let bin = Math.floor(range.min / width); bin <= last; ++bin) {
    if (counts[bin] > 0 && runs.length > 0 && counts[bin - 1] > 0) {
      runs[runs.length - 1][1] = (bin + 1) * width;
    } else if (counts[bin] > 0) {
      runs.push([bin * width, (bin + 1) * width]);
    }
  }
  return runs;
}

/**
 * Of the slices that lie within one pixel, it takes the one that matters most.
 * @param {Row} row
 * @param {ChartScale} range
 * @param {number} pixel its width in time
 * @param {Emphasis} emphasis
 */
function visibleSlices({slices, style}, {min, max}, pixel, {selection, isWanted}) {
  /** @type {Slice[]} */
  const visible = [];
  let lastColumn = NaN;
  let lastWeight = 0;
  for (const slice of slices) {
    const length = style === 'tick' ? 0 : slice.duration;
    if (slice.start > max) {
      break;
    }
    if (slice.start + length >= min) {
      const column = length < pixel ? Math.floor(slice.start / pixel) : NaN;
      const weight = slice === selection ? Infinity :
        length + (isWanted && isWanted(slice) ? pixel : 0);
      if (column !== lastColumn || weight > lastWeight) {
        visible[visible.length - Number(column === lastColumn)] = slice;
        lastWeight = weight;
      }
      lastColumn = column;
    }
  }
  return visible;
}

/**
 * @param {Slice} slice
 * @param {Row} row
 * @param {Emphasis} emphasis
 * @returns {Box}
 */
function boxOf(slice, {lane, top, height, style}, {selection, isWanted}) {
  const {kind, track, start} = slice;
  const isByThread = !lane.track || style === 'strip';
  const isFaded = isWanted !== undefined && !isByThread && !isWanted(slice);
  const isUnfinished = slice.shape === Shape.UNFINISHED && !isByThread;
  const label = isByThread ? track.label : (/** @type {number} */ letters) =>
    `${labelOf(slice, letters)}${isUnfinished ? ' (unfinished)' : ''}`;
  return {
    x0: start,
    x1: start + (style === 'tick' ? 0 : slice.duration),
    y0: lane.top + top,
    y1: lane.top + top + height,
    colour: isByThread ? track.colour : kind.colour,
    opacity: isFaded ? FADED : isUnfinished ? 0.55 : 1,
    label: style === 'box' ? label : '',
    minWidth: style === 'tick' ? 2 : 1,
    isOutlined: slice === selection,
    item: slice,
  };
}

/**
 * @param {Chart} chart
 * @param {import('lanes.js').Lane[]} lanes
 * @param {Emphasis} emphasis
 */
export function timelineBoxes({scales: {x, y}, chartArea}, lanes, emphasis) {
  const [rule, thinned] = [themeColour('rule'), themeColour('thinned')];
  const pixel = (x.max - x.min) / chartArea.width;
  const isInSight = (/** @type {number} */ top, /** @type {number} */ height) =>
    top + height >= y.min && top <= y.max;
  /** @type {Box[]} */
  const boxes = [];
  for (const lane of lanes.filter(({top, height}) => isInSight(top, height))) {
    const bottom = lane.top + lane.height;
    boxes.push({x0: x.min, x1: x.max, y0: bottom - 1, y1: bottom, colour: rule});
    for (const [x0, x1] of runsOf(lane.leftOut, x)) {
      boxes.push({x0, x1, y0: lane.top + 1, y1: bottom - 2, colour: thinned, opacity: 0.2});
    }
    for (const row of lane.rows.filter(({top, height}) => isInSight(lane.top + top, height))) {
      for (const slice of visibleSlices(row, x, pixel, emphasis)) {
        boxes.push(boxOf(slice, row, emphasis));
      }
    }
  }
  return boxes;
}
