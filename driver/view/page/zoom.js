// Zooming and panning along a chart's time axis, by wheel, by dragging and by keys.

import {onKeys} from 'keys.js';

const LEAST_SPAN = 8;
const DRAG_DISTANCE = 4;

/** @typedef {{move: (event: PointerEvent) => void, end: (event: PointerEvent) => void}} Drag */

export class Zoom {
  /**
   * @param {Chart} chart
   * @param {number} length of the trace
   * @param {object} listeners
   * @param {() => void} listeners.moved called at most once a frame, and updates the chart
   * @param {(event: MouseEvent) => void} listeners.clicked for a press that was no drag
   * @param {(pixels: number) => void} [listeners.draggedDown]
   * @param {() => void} [listeners.changed] called at once
   * @param {(press: PointerEvent, move: PointerEvent) => Drag | undefined} [listeners.dragged]
   *   may give a drag another use than panning
   * @param {number} start the earliest time
   */
  constructor(chart, length, listeners, start = 0) {
    this.chart = chart;
    this.start = start;
    this.length = Math.max(length, start + LEAST_SPAN);
    this.listeners = listeners;
    this.from = start;
    this.to = this.length;
    this.isFrameRequested = false;
    chart.canvas.addEventListener('wheel', (event) => this.turnWheel(event), {passive: false});
    chart.canvas.addEventListener('pointerdown', (event) => this.press(event));
    chart.canvas.tabIndex = 0;
    onKeys(chart.canvas, {
      'ArrowLeft': () => this.pan(-0.15),
      'ArrowRight': () => this.pan(0.15),
      '+': () => this.scale(2 / 3),
      '=': () => this.scale(2 / 3),
      '-': () => this.scale(3 / 2),
      '0': () => this.showAll(),
    });
    this.apply();
  }

  get span() {
    return this.to - this.from;
  }

  get isZoomed() {
    return this.from > this.start || this.to < this.length;
  }

  /**
   * @param {number} from
   * @param {number} span
   */
  show(from, span) {
    const allowed = Math.min(Math.max(span, LEAST_SPAN), this.length - this.start);
    this.from = Math.min(Math.max(from, this.start), this.length - allowed);
    this.to = this.from + allowed;
    this.apply();
    if (this.listeners.changed) {
      this.listeners.changed();
    }
  }

  apply() {
    Object.assign(this.chart.options.scales.x, {min: this.from, max: this.to});
    this.redraw();
  }

  showAll() {
    this.show(0, this.length);
  }

  /**
   * @param {number} factor above 1 zooms out
   * @param {number} pivot the time that stays in its place
   */
  scale(factor, pivot = this.from + this.span / 2) {
    const span = Math.max(this.span * factor, LEAST_SPAN);
    this.show(pivot - (pivot - this.from) * span / this.span, span);
  }

  /** @param {number} share of the width, to the right */
  pan(share) {
    this.show(this.from + share * this.span, this.span);
  }

  redraw() {
    if (!this.isFrameRequested) {
      this.isFrameRequested = true;
      requestAnimationFrame(() => {
        this.isFrameRequested = false;
        this.listeners.moved();
      });
    }
  }

  /**
   * Over the labels, the wheel scrolls as usual.
   * @param {WheelEvent} event
   */
  turnWheel(event) {
    const {left, width} = this.chart.chartArea;
    if (event.offsetX < left) {
      return;
    }
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      this.pan(event.deltaX * pixels / width);
    } else {
      const pivot = this.from + this.span * (event.offsetX - left) / width;
      this.scale(2 ** (event.deltaY * pixels / 200), pivot);
    }
  }

  /** @param {PointerEvent} press */
  press(press) {
    if (press.button !== 0) {
      return;
    }
    const {canvas} = this.chart;
    const {dragged, clicked} = this.listeners;
    /** @type {Drag | undefined} */
    let drag;
    canvas.setPointerCapture(press.pointerId);
    canvas.onpointermove = (event) => {
      const distance = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
      if (drag || distance >= DRAG_DISTANCE) {
        drag = drag || (dragged && dragged(press, event)) || this.panning(press);
        drag.move(event);
      }
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => {
      canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = null;
      if (drag) {
        drag.end(event);
      } else if (event.type === 'pointerup') {
        clicked(event);
      }
    };
  }

  /**
   * @param {PointerEvent} last
   * @returns {Drag}
   */
  panning(last) {
    const move = (/** @type {PointerEvent} */ event) => {
      this.pan((last.clientX - event.clientX) / this.chart.chartArea.width);
      if (this.listeners.draggedDown) {
        this.listeners.draggedDown(event.clientY - last.clientY);
      }
      last = event;
    };
    return {move, end: () => {}};
  }
}
