// As much of Chart.js as the page uses, and what TypeScript 4.8 does not know of browsers.

interface ChartScale {
  min: number;
  max: number;
  width: number;
  height: number;
  ticks: {value: number}[];
  getPixelForValue(value: number): number;
  getValueForPixel(pixel: number): number;
}

interface ChartElement {
  datasetIndex: number;
  index: number;
}

declare class Chart {
  static defaults: any;
  static instances: Record<string, Chart>;
  constructor(canvas: HTMLCanvasElement, configuration: object);
  canvas: HTMLCanvasElement;
  ctx: CanvasRenderingContext2D;
  chartArea: {left: number, right: number, top: number, bottom: number, width: number, height: number};
  data: {labels?: string[], datasets: any[]};
  options: any;
  scales: {x: ChartScale, y: ChartScale};
  destroy(): void;
  draw(): void;
  update(): void;
  getElementsAtEventForMode(event: Event, mode: string, options: object, isFinal: boolean): ChartElement[];
}

declare class DecompressionStream extends TransformStream {
  constructor(format: 'deflate');
}
