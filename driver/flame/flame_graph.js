// Adds zoom and search to a flame graph, which is a whole picture without them.
'use strict';

const SVG = 'http://www.w3.org/2000/svg';
const HTML = 'http://www.w3.org/1999/xhtml';
const LEAST_LABELLED_PIXELS = 24;
const TOOLBAR_HEIGHT = 32;
const AROUND_FUNCTION = /^[^`]*`|( \[inlined\])?( at .*:\d+)?$/g;

/**
 * @typedef {object} Box
 * @property {Element} element
 * @property {string} name in lower case, and empty if it is no function
 * @property {number} left as a percentage of the whole, like the width
 * @property {number} width
 * @property {number} top
 * @property {Box[]} path its callers, and then itself
 */

/**
 * @param {string} namespace
 * @param {string} tag
 * @param {Record<string, string>} attributes
 */
function create(namespace, tag, attributes) {
  const element = document.createElementNS(namespace, tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  return element;
}

/**
 * Each frame is followed by its callees, which are lower on the page.
 * @param {Element} graph
 */
function readBoxes(graph) {
  /** @type {Box[]} */
  let path = [];
  return [...graph.querySelectorAll('.frame')].map((element) => {
    const [left, width, top] =
      ['x', 'width', 'y'].map((name) => parseFloat(element.getAttribute(name) || ''));
    const title = element.classList.contains('key') ? '' : element.textContent || '';
    const name = title.split('\n')[0].toLowerCase();
    path = path.filter((caller) => caller.top < top);
    const box = {element, name, left, width, top, path};
    path.push(box);
    return box;
  });
}

class Graph {
  /** @param {Element} element */
  constructor(element) {
    this.boxes = readBoxes(element);
    this.focus = this.boxes[0];
    this.search = '';
    this.found = element.appendChild(
      create(SVG, 'text', {'class': 'found', 'x': '100%', 'y': '22', 'text-anchor': 'end'}));
    for (const box of this.boxes) {
      box.element.addEventListener('click', () => this.zoomTo(box));
    }
  }

  /** @param {Box} box */
  zoomTo(box) {
    this.focus = box;
    this.draw();
  }

  /** @param {string} text */
  find(text) {
    this.search = text.toLowerCase();
    // A recursive function counts once.
    const outermost = this.boxes.filter((box) =>
      this.matches(box) && box.path.find((each) => this.matches(each)) === box);
    const width = outermost.reduce((sum, box) => sum + box.width, 0);
    this.found.textContent = text && `Matches: ${width.toFixed(2)}% of the whole, as drawn`;
    this.draw();
  }

  /**
   * The module and the file count only for a search that has a backtick.
   * @param {Box} box
   */
  matches({name}) {
    const text = this.search.includes('`') ? name : name.replace(AROUND_FUNCTION, '');
    return this.search !== '' && text.includes(this.search);
  }

  draw() {
    const {focus} = this;
    const scale = 100 / focus.width;
    const pixelsPerPercent = window.innerWidth / 100;
    for (const box of this.boxes) {
      const isAbove = box !== focus && focus.path[box.path.length - 1] === box;
      const isWithin = box.path[focus.path.length - 1] === focus;
      const width = isAbove ? 100 : box.width * scale;
      const {element} = box;
      element.setAttribute('x', `${isAbove ? 0 : (box.left - focus.left) * scale}%`);
      element.setAttribute('width', `${width}%`);
      element.classList.toggle('hidden', !isAbove && !isWithin);
      element.classList.toggle('narrow', width * pixelsPerPercent < LEAST_LABELLED_PIXELS);
      element.classList.toggle('faded', this.search ? !this.matches(box) : isAbove);
    }
  }
}

/**
 * Gives the picture the window's width, and room at its top for a field to search in.
 * @param {Element} picture
 */
function addToolbar(picture) {
  const lower = (/** @type {Element} */ element, /** @type {string} */ name) =>
    element.setAttribute(name, String(Number(element.getAttribute(name)) + TOOLBAR_HEIGHT));
  picture.removeAttribute('viewBox');
  picture.setAttribute('width', '100%');
  lower(picture, 'height');
  picture.querySelectorAll('.graph').forEach((graph) => lower(graph, 'y'));

  const hint = create(SVG, 'text', {class: 'remark', x: '1%', y: '22'});
  hint.textContent = 'Click a frame to zoom. Escape shows all again.';
  const holder = create(SVG, 'foreignObject', {x: '74%', y: '6', width: '25%', height: '26'});
  const field = holder.appendChild(create(HTML, 'input',
    {type: 'search', placeholder: 'Find a function', style: 'width: 100%; height: 24px'}));
  picture.append(hint, holder);
  return /** @type {HTMLInputElement} */ (field);
}

/** @param {Element} picture */
function start(picture) {
  const graphs = [...picture.querySelectorAll('.graph')].map((element) => new Graph(element));
  const field = addToolbar(picture);
  const drawAll = () => graphs.forEach((graph) => graph.find(field.value));
  field.addEventListener('input', drawAll);
  window.addEventListener('resize', drawAll);
  window.addEventListener('keydown', ({key}) => {
    if (key === 'Escape') {
      field.value = '';
      graphs.forEach((graph) => graph.zoomTo(graph.boxes[0]));
      drawAll();
    }
  });
  drawAll();
  picture.classList.add('live');
}

// Where the picture has been pasted into a page, that page is left alone.
if (document.documentElement.namespaceURI === SVG && document.querySelector('.graph')) {
  start(document.documentElement);
}
