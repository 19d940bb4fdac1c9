// What is drawn over the lanes: the arrows of flows, and the range.

import {themeColour} from 'theme.js';

/** @typedef {import('trace.js').Arrow} Arrow */
/** @typedef {import('lanes.js').Layout} Layout */

// More would hide the lanes. Those of the selection are drawn all the same.
const MOST_ARROWS = 150;
const HEAD_LENGTH = 7;

/**
 * @param {Chart} chart
 * @param {Layout} layout
 * @param {Arrow} arrow
 */
function drawArrow({ctx, scales: {x, y}}, layout, {from, to}) {
  const [[x0, y0], [x1, y1]] = [from, to].map(({track, time, bound}) => [
    x.getPixelForValue(Math.max(time, bound ? bound.start : 0)),
    y.getPixelForValue(layout.heightOf(track, bound)),
  ]);
  const angle = Math.atan2(y1 - y0, x1 - x0);
  ctx.beginPath();
  ctx.moveTo(x0, y0);
  ctx.lineTo(x1, y1);
  ctx.stroke();
  ctx.beginPath();
  ctx.moveTo(x1, y1);
  for (const side of [angle - 0.4, angle + 0.4]) {
    ctx.lineTo(x1 - HEAD_LENGTH * Math.cos(side), y1 - HEAD_LENGTH * Math.sin(side));
  }
  ctx.fill();
}

/**
 * @param {Chart} chart
 * @param {Layout} layout
 * @param {Iterable<Arrow>} all
 * @param {Arrow[]} selected
 * @returns {boolean} whether all that are in sight were drawn
 */
export function drawArrows(chart, layout, all, selected) {
  const {ctx, scales: {x}} = chart;
  const inSight = (/** @type {Iterable<Arrow>} */ arrows) => [...arrows].filter(({from, to}) =>
    Math.min(from.time, to.time) <= x.max && Math.max(from.time, to.time) >= x.min &&
    layout.laneOf(from.track).top >= 0 && layout.laneOf(to.track).top >= 0);
  const others = inSight(all);
  const areFew = others.length <= MOST_ARROWS;
  ctx.strokeStyle = ctx.fillStyle = themeColour('ink');
  Object.assign(ctx, {globalAlpha: selected.length > 0 ? 0.15 : 0.4, lineWidth: 1});
  (areFew ? others : []).forEach((arrow) => drawArrow(chart, layout, arrow));
  Object.assign(ctx, {globalAlpha: 1, lineWidth: 1.5});
  inSight(selected).slice(0, MOST_ARROWS).forEach((arrow) => drawArrow(chart, layout, arrow));
  return areFew;
}

/**
 * What lies outside it is veiled.
 * @param {Chart} chart
 * @param {Layout} layout
 * @param {import('range.js').Bounds} bounds
 */
export function drawRange({ctx, chartArea: area, scales: {x, y}}, layout, {from, to, lanes}) {
  const shown = layout.shownAmong(lanes);
  if (shown.length === 0) {
    return;
  }
  const last = shown[shown.length - 1];
  const [left, right] = [from, to].map((time) =>
    Math.min(Math.max(x.getPixelForValue(time), area.left - 4), area.right + 4));
  const [top, bottom] = [shown[0].top, last.top + last.height].map((at) => y.getPixelForValue(at));
  ctx.beginPath();
  ctx.rect(area.left, area.top, area.width, area.height);
  ctx.rect(left, top, right - left, bottom - top);
  Object.assign(ctx, {globalAlpha: 0.55, fillStyle: themeColour('card')});
  ctx.fill('evenodd');
  Object.assign(ctx, {globalAlpha: 1, lineWidth: 1.5, strokeStyle: themeColour('accent')});
  ctx.strokeRect(left, top, right - left, bottom - top);
}
