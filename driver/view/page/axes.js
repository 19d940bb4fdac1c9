// Options for the scales of Chart.js.

import {formatAmount, formatCompact, formatDuration, formatOrdinal, formatTime} from 'format.js';

/**
 * @param {number} length of the trace
 * @param {boolean} isTimed
 */
export function timeAxis(length, isTimed) {
  return {
    type: 'linear',
    min: 0,
    max: length,
    ticks: {
      includeBounds: false,
      maxRotation: 0,
      autoSkipPadding: 24,
      precision: 0,
      callback: (/** @type {number} */ time, /** @type {number} */ _index,
        /** @type {{value: number}[]} */ ticks) => {
        const step = ticks.length > 1 ? ticks[1].value - ticks[0].value : 1;
        const last = ticks[ticks.length - 1].value;
        return isTimed ? formatTime(time, step, last) : formatOrdinal(time);
      },
    },
  };
}

/** @param {Unit} [unit] */
export function valueAxis(unit) {
  const callback = (/** @type {number} */ value) =>
    unit ? formatAmount(value, unit) : formatCompact(value);
  return {
    type: 'linear',
    beginAtZero: true,
    ticks: {maxRotation: 0, maxTicksLimit: 7, callback},
  };
}

/** @param {string} title */
export function countAxis(title) {
  const axis = valueAxis();
  return {...axis, title: {display: true, text: title}, ticks: {...axis.ticks, precision: 0}};
}

/**
 * Where a duration lies on a duration axis, which counts octaves.
 * @param {number} duration
 */
export function octavesOf(duration) {
  return Math.log2(Math.max(duration, 1));
}

/** @param {ChartScale} scale */
function placeRoundDurations(scale) {
  const span = scale.max - scale.min;
  const multiples = span <= 3 ? [1, 1.5, 2, 3, 5, 7] : span < 10 ? [1, 2, 5] : [1];
  scale.ticks = [];
  for (let decade = 1; octavesOf(decade) <= scale.max; decade *= 10) {
    scale.ticks.push(...multiples.map((multiple) => ({value: octavesOf(multiple * decade)}))
      .filter(({value}) => value >= scale.min && value <= scale.max));
  }
}

/** @param {boolean} hasLabels */
export function durationAxis(hasLabels) {
  return {
    type: 'linear',
    offset: false,
    reverse: false,
    grid: {offset: false, drawTicks: hasLabels},
    afterBuildTicks: placeRoundDurations,
    ticks: {
      display: hasLabels,
      autoSkip: false,
      callback: (/** @type {number} */ octaves) => formatDuration(2 ** octaves),
    },
  };
}

/**
 * An axis with labels of the caller's at places of the caller's.
 * @param {() => {value: number, text: string}[]} labels
 */
export function labelledAxis(labels) {
  return {
    type: 'linear',
    grid: {display: false, drawTicks: false},
    afterBuildTicks: (/** @type {ChartScale} */ scale) => {
      scale.ticks = labels().filter(({value}) => value >= scale.min && value <= scale.max);
    },
    ticks: {
      padding: 8,
      callback: (/** @type {number} */ _value, /** @type {number} */ index,
        /** @type {{text: string}[]} */ ticks) => ticks[index].text,
    },
  };
}
