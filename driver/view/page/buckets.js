// The buckets of quantize() and its kin, of which the data has only those that are not empty.

import {formatCount} from 'format.js';

// The outer buckets reach to the limits of 64 bits.
const ENDLESS = 9e18;
const MOST_FILLERS = 64;

/** @typedef {{low: number, high: number}} Bucket */

/** @param {Bucket} bucket */
export function bucketLabel({low, high}) {
  if (low < -ENDLESS) {
    return `≤ ${formatCount(high)}`;
  }
  return high > ENDLESS ? `≥ ${formatCount(low)}` : formatCount(low);
}

/** @param {Bucket} bucket */
export function bucketRange(bucket) {
  const {low, high} = bucket;
  const isRange = low !== high && low > -ENDLESS && high < ENDLESS;
  return isRange ? `${formatCount(low)} to ${formatCount(high)}` : bucketLabel(bucket);
}

/**
 * Empty buckets like their neighbours, or where those follow no plain rule, one for the whole gap.
 * @param {Bucket} before
 * @param {Bucket} after
 */
function fillers(before, after) {
  const width = before.high - before.low + 1;
  const doubles = [before, after].every(({low, high}) => high === Math.max(0, 2 * low - 1));
  const isEven = after.high - after.low + 1 === width &&
    after.low - before.low <= MOST_FILLERS * width;
  const buckets = [];
  for (let low = before.high + 1; low < after.low && buckets.length < MOST_FILLERS;) {
    const next = doubles ? 2 * low : isEven ? low + width : after.low;
    buckets.push({low, high: next - 1});
    low = next;
  }
  return buckets;
}

/**
 * Each bucket once, from the lowest, and with no gaps.
 * @param {Bucket[]} buckets
 */
export function bucketScale(buckets) {
  return [...new Map(buckets.map((bucket) => [bucket.low, bucket])).values()]
    .sort((a, b) => a.low - b.low)
    .flatMap((bucket, index, all) => [...(index ? fillers(all[index - 1], bucket) : []), bucket]);
}
