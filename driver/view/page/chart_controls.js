// The searches, readouts and zoom that the cards of flame graphs, scripts and differences share.

import {element} from 'dom.js';
import {followFragment, recalled, recalledNumbers, remember} from 'fragment.js';
import {onKeys} from 'keys.js';
import {Zoom} from 'zoom.js';

// With fewer rows, a table has no search.
const LEAST_ROWS_SEARCHED = 10;

/**
 * Adds a field to the card's bar, and calls the listener at once and at each change.
 * @param {HTMLElement} card
 * @param {string} name in the URL
 * @param {number} rowCount
 * @param {(isWanted: (text: string) => boolean) => void} listener
 */
export function addRowSearch(card, name, rowCount, listener) {
  const input = element('input',
    {type: 'search', placeholder: 'Find a row', 'aria-label': 'Find a row'});
  const search = () => {
    const wanted = input.value.toLowerCase();
    listener((text) => text.toLowerCase().includes(wanted));
  };
  card.children[0].append(input);
  input.addEventListener('input', () => {
    search();
    remember({[name]: input.value}, true);
  });
  followFragment(() => {
    input.value = recalled(name);
    input.hidden = rowCount < LEAST_ROWS_SEARCHED && !input.value;
    search();
  });
}

/**
 * Lets `.` and `,` read out a chart's values one after another, as a pointer would.
 * @param {Chart} chart
 * @param {number[]} places along its x axis, in order. Those out of sight are passed over.
 * @param {(index: number) => string} describe
 */
export function addReadout(chart, places, describe) {
  const caption = element('span', {'aria-live': 'polite'});
  const mark = element('div', {class: 'readout'}, caption);
  let current = -1;
  const step = (/** @type {number} */ by) => {
    const {x} = chart.scales;
    const inSight = [...places.keys()].filter((at) => places[at] >= x.min && places[at] <= x.max);
    const place = inSight.indexOf(current);
    current = inSight[place < 0 ? 0 : place + by] ?? (place < 0 ? -1 : current);
    caption.textContent = current < 0 ? '' : describe(current);
    mark.hidden = current < 0;
    mark.style.setProperty('--left', `${x.getPixelForValue(places[current])}px`);
  };
  mark.hidden = true;
  chart.canvas.tabIndex = 0;
  chart.canvas.after(mark);
  chart.canvas.addEventListener('keydown', () => mark.hidden = true, {capture: true});
  onKeys(chart.canvas, {'.': () => step(1), ',': () => step(-1)});
}

/** Charts over time that zoom and pan together. */
export class SharedZoom {
  /** @param {number} length of the trace */
  constructor(length) {
    this.length = length;
    /** @type {Zoom[]} */
    this.zooms = [];
    this.range = [0, length];
  }

  /**
   * @param {HTMLElement} card it gets the buttons
   * @param {Chart} chart
   */
  add(card, chart) {
    const moved = () => {
      chart.update();
      this.follow(zoom);
    };
    const zoom = new Zoom(chart, this.length, {moved, clicked: () => chart.canvas.focus()});
    this.zooms.push(zoom);
    // Otherwise a column of charts could not be scrolled.
    card.addEventListener('wheel', (event) => {
      if (document.activeElement !== chart.canvas && !event.ctrlKey) {
        event.stopPropagation();
      }
    }, {capture: true, passive: true});
    chart.canvas.addEventListener('dblclick', () => zoom.showAll());
    const button = (/** @type {string} */ text, /** @type {string} */ label,
      /** @type {() => void} */ action) =>
      Object.assign(element('button', {'aria-label': label}, text), {onclick: action});
    card.children[0].append(button('+', 'Zoom in', () => zoom.scale(1 / 2)),
      button('−', 'Zoom out', () => zoom.scale(2)),
      button('Reset', 'Show the whole trace', () => zoom.showAll()));
  }

  /** For when all charts have been added. */
  keepInFragment() {
    followFragment(() => {
      const [from = 0, to = this.length] = recalledNumbers('time', 2);
      for (const zoom of this.zooms) {
        zoom.show(from, to - from);
        this.range = [zoom.from, zoom.to];
      }
    });
  }

  /** @param {Zoom} leader */
  follow(leader) {
    const range = [leader.from, leader.to];
    if (range.some((end, index) => Math.abs(end - this.range[index]) > 0.5)) {
      this.range = range;
      this.zooms.filter((zoom) => zoom !== leader)
        .forEach((zoom) => zoom.show(leader.from, leader.span));
      remember({time: leader.isZoomed ? range.map(Math.round).join() : ''}, true);
    }
  }
}
