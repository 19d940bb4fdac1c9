// Zooming and panning along a chart's time axis.

const LEAST_SPAN = 8;
const DRAG_DISTANCE = 4;

export class Zoom {
  /**
   * @param {Chart} chart
   * @param {number} length of the trace
   * @param {object} listeners
   * @param {() => void} listeners.moved called at most once a frame, and updates the chart
   * @param {(event: MouseEvent) => void} listeners.clicked for a press that was no drag
   * @param {(pixels: number) => void} [listeners.draggedDown]
   */
  constructor(chart, length, listeners) {
    this.chart = chart;
    this.length = Math.max(length, LEAST_SPAN);
    this.listeners = listeners;
    this.from = 0;
    this.to = this.length;
    this.isFrameRequested = false;
    chart.canvas.addEventListener('wheel', (event) => this.turnWheel(event), {passive: false});
    chart.canvas.addEventListener('pointerdown', (event) => this.press(event));
    this.showAll();
  }

  get span() {
    return this.to - this.from;
  }

  get isZoomed() {
    return this.span < this.length;
  }

  /**
   * @param {number} from
   * @param {number} span
   */
  show(from, span) {
    const allowed = Math.min(Math.max(span, LEAST_SPAN), this.length);
    this.from = Math.min(Math.max(from, 0), this.length - allowed);
    this.to = this.from + allowed;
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
    let last = press;
    canvas.setPointerCapture(press.pointerId);
    canvas.onpointermove = (event) => {
      const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
      if (last !== press || Math.hypot(right, down) >= DRAG_DISTANCE) {
        this.pan(-right / this.chart.chartArea.width);
        if (this.listeners.draggedDown) {
          this.listeners.draggedDown(down);
        }
        last = event;
      }
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => {
      canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = null;
      if (last === press && event.type === 'pointerup') {
        this.listeners.clicked(event);
      }
    };
  }
}
