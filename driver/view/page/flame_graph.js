// A card with a flame graph and its controls.

import {addCard, caveatText, element, menu} from 'dom.js';
import {FlameChart} from 'flame_chart.js';
import {FlameTree, readFrames, weightOfMatches} from 'flame_tree.js';
import {formatAmount, formatChange, formatPercent} from 'format.js';
import {followFragment, recalled, remember} from 'fragment.js';
import {onKeys} from 'keys.js';
import {greatest, sum} from 'trace.js';

/**
 * With `old`, the graph shows how `tree` differs from that. `unit` overrides the trees' own.
 * @typedef {{title: string, tree: CallTree, old?: CallTree, unit?: Unit}} Flame
 */

/** What the user has chosen, as the URL has it. Empty is the default of each. */
const DEFAULTS = {of: '', up: '', merged: '', zoom: '', find: ''};
/** @typedef {typeof DEFAULTS} Choices */

/** @param {Flame} flame */
function treesOf({old, tree}) {
  return old ? [old, tree] : [tree];
}

class FlameCard {
  /**
   * @param {HTMLElement} parent
   * @param {string} title
   * @param {Flame[]} flames
   * @param {string} name in the URL
   */
  constructor(parent, title, flames, name) {
    this.flames = flames;
    this.name = name;
    this.choices = DEFAULTS;
    this.flame = flames[0];
    this.tree = new FlameTree(treesOf(this.flame).map(readFrames), false, true);

    this.summary = element('span', {class: 'quiet', role: 'status'});
    this.menu = menu('Probe', flames.map((flame) => flame.title), (index) =>
      this.choose({of: index > 0 ? `${index}` : '', zoom: ''}));
    this.reset = element('button', {}, 'Reset');
    this.bottomUp = element('button', {}, 'Bottom-up');
    this.lines = element('button', {}, 'Lines');
    this.search = element('input',
      {type: 'search', placeholder: 'Find a function', 'aria-label': 'Find a function'});
    this.card = addCard(parent, title, this.summary, this.menu, this.search, this.bottomUp,
      this.lines, this.reset);
    this.card.classList.add('wide', 'chart-card');
    this.caveat = this.card.appendChild(element('p', {class: 'caveat'}));
    this.chart = new FlameChart(this.card, this.tree, {
      describe: (box) => this.describe(box),
      chosen: (box) => this.choose({zoom: this.tree.pathOf(box)}),
    });
    this.listen();
  }

  listen() {
    const reset = () => this.choose({zoom: '', find: ''});
    const toggle = (/** @type {'up' | 'merged'} */ choice) =>
      this.choose({[choice]: this.choices[choice] ? '' : '1', zoom: ''});
    this.reset.addEventListener('click', reset);
    this.bottomUp.addEventListener('click', () => toggle('up'));
    this.lines.addEventListener('click', () => toggle('merged'));
    this.search.addEventListener('input', () => this.choose({find: this.search.value}, true));
    onKeys(this.chart.canvas, {
      'Escape': reset,
      '0': reset,
      'b': () => toggle('up'),
      'l': () => this.lines.hidden || toggle('merged'),
      '/': () => this.search.focus(),
    });
    if (this.name) {
      followFragment(() => this.show(/** @type {Choices} */ (Object.fromEntries(
        Object.keys(DEFAULTS).map((key) => [key, recalled(`${this.name}-${key}`)])))));
    } else {
      this.show(DEFAULTS);
    }
  }

  /**
   * @param {Partial<Choices>} changes
   * @param {boolean} [isGesture]
   */
  choose(changes, isGesture) {
    this.show({...this.choices, ...changes});
    if (this.name) {
      remember(Object.fromEntries(Object.entries(changes).map(([key, value]) =>
        [`${this.name}-${key}`, value])), isGesture);
    }
  }

  /** @param {Choices} choices */
  show(choices) {
    const {of, up, merged, zoom, find} = choices;
    const flame = this.flames[Number(of)] || this.flames[0];
    if (flame !== this.flame || up !== this.choices.up || merged !== this.choices.merged) {
      const runs = flame === this.flame ? this.tree.runs : treesOf(flame).map(readFrames);
      this.tree = new FlameTree(runs, Boolean(up), !merged);
    }
    this.flame = flame;
    this.choices = choices;
    this.menu.selectedIndex = this.flames.indexOf(flame);
    this.search.value = find;
    this.bottomUp.setAttribute('aria-pressed', String(Boolean(up)));
    this.lines.setAttribute('aria-pressed', String(!merged));
    this.lines.hidden = !this.tree.runs.some((frames) => frames.some(({location}) => location));
    this.chart.show(this.tree, this.tree.boxAt(zoom), find.toLowerCase());
    this.summary.textContent = this.summarise(find.toLowerCase());
    this.caveat.textContent = this.caveats();
  }

  /**
   * @param {number} weight
   * @param {number} run
   */
  amountOf(weight, run) {
    const {unit, parts = 1} = treesOf(this.flame)[run];
    return formatAmount(weight / parts, this.flame.unit || unit);
  }

  /** @param {string} search */
  summarise(search) {
    const {runs, totals} = this.tree;
    const whole = `${totals.map((total, run) => this.amountOf(total, run)).join(' → ')} in all`;
    if (!search) {
      return whole;
    }
    const shares =
      runs.map((frames, run) => formatPercent(weightOfMatches(frames, search), totals[run]));
    return `${whole} · ${shares.join(' → ')} match`;
  }

  caveats() {
    const folded = greatest(treesOf(this.flame), (tree) => tree.folded / (tree.frames[0][2] || 1));
    return caveatText(
      this.tree.isBottomUp && 'The functions that were running come first, with callers below.',
      Boolean(this.flame.old) && 'Red frames have gained share and blue ones have lost it, by ' +
        `${(100 * this.chart.fullChange).toFixed(1)} points at full colour. ` +
        'A frame is as wide as the mean of its two shares.',
      folded > 0 && 'Thinned: the narrowest frames count as their callers, for up to ' +
        `${formatPercent(folded, 1)} of the total.`);
  }

  /** @param {import('flame_tree.js').Box} box */
  describe(box) {
    const {totals, isBottomUp} = this.tree;
    const figures = box.weights.map((weight, run) => {
      const text = (/** @type {number} */ part) =>
        `${this.amountOf(part, run)} (${formatPercent(part, totals[run])})`;
      const self = sum(box.members, ({frame}) => frame.run === run ? frame.self : 0);
      const hasBoth = !isBottomUp && self > 0 && self < weight;
      return hasBoth ? `${text(weight)}, self ${text(self)}` : text(weight);
    });
    if (figures.length === 1) {
      return `${box.text}\n${figures[0]}`;
    }
    const change = formatChange(100 * this.chart.changeOf(box), 'percent');
    return `${box.text}\nold: ${figures[0]}\nnew: ${figures[1]}\n${change}`;
  }

  destroy() {
    this.chart.boxChart.chart.destroy();
    this.card.remove();
  }
}

/**
 * Adds a card with one of the graphs, and a menu of the others.
 * @param {HTMLElement} parent
 * @param {string} title
 * @param {Flame[]} flames
 * @param {string} [name] under which the URL keeps its zoom and its search. Only a card without one
 *   may be destroyed.
 * @returns {{destroy: () => void}}
 */
export function addFlameGraph(parent, title, flames, name = '') {
  return new FlameCard(parent, title, flames, name);
}

/** @param {{title: string}} flame */
export function isSampled({title}) {
  return title.startsWith('profile:');
}

/**
 * Samples come first, and then the probes with the most stacks.
 * @param {Flame[]} flames
 */
export function sortFlames(flames) {
  return [...flames].sort((a, b) =>
    Number(isSampled(b)) - Number(isSampled(a)) || b.tree.frames[0][2] - a.tree.frames[0][2]);
}

/**
 * @param {HTMLElement} tab
 * @param {Flame[]} flames
 * @param {string} [name] in the URL
 */
export function showFlamesTab(tab, flames, name = 'flame') {
  addFlameGraph(tab, flames.length > 1 ? 'Stacks' : `Stacks of ${flames[0].title}`,
    sortFlames(flames), name);
}
