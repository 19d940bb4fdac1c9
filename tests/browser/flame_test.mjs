// Opens flame graphs of `--format svg` and uses them.

import assert from 'node:assert/strict';
import {statSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';

import {browser, dtq, folder, jsonLines, pagePath, runCases} from './suite.mjs';

const picturePath = join(folder, 'flame.svg');
const SCRIPT = 'event::: { @[args->outer, args->inner] = sum(args->n); }';
const SHOP = [['main', 'parse', 50], ['main', 'serve', 25], ['main', 'tiny', 1], ['gc', 'gc', 24]];

/** Draws the stacks, each as its two frames and its weight, and opens the picture. */
async function draw(stacks) {
  dtq(['-r', '-', '-n', SCRIPT, '--format', 'svg', '-o', picturePath],
    jsonLines(stacks.map(([outer, inner, n]) => ({outer, inner, n}))));
  await browser.open(picturePath);
}

/** The frames that show, each as its name and its percentage of the width. */
function frames(selector = '.frame:not(.hidden)') {
  return browser.run((query) => {
    const widthOf = (frame) => frame.querySelector('rect').getBoundingClientRect().width;
    const whole = widthOf(document.querySelector('.frame'));
    return [...document.querySelectorAll(query)].map((frame) =>
      `${frame.textContent.split('\n')[0]} ${Math.round(100 * widthOf(frame) / whole)}`);
  }, selector);
}

function textOf(selector) {
  return browser.run((query) => document.querySelector(query).textContent, selector);
}

const cases = {
  async 'a click zooms, and Escape shows all again'() {
    await draw(SHOP);
    const all = ['all 100', 'main 76', 'parse 50', 'serve 25', 'tiny 1', 'gc 24', 'gc 24'];
    assert.deepEqual(await frames(), all);
    assert.deepEqual(await frames('.narrow'), ['tiny 1']);
    await browser.clickOn('.frame', 'main');
    assert.deepEqual(await frames(), ['all 100', 'main 100', 'parse 66', 'serve 33', 'tiny 1']);
    await browser.clickOn('.frame', 'tiny');
    assert.deepEqual(await frames('.frame:not(.hidden, .narrow)'),
      ['all 100', 'main 100', 'tiny 100']);
    await browser.press('Escape');
    assert.deepEqual(await frames(), all);
  },

  async 'a search counts a recursive function once'() {
    await draw(SHOP);
    await browser.clickOn('input');
    await browser.type('GC');
    assert.deepEqual(await frames('.frame:not(.faded)'), ['gc 24', 'gc 24']);
    assert.match(await textOf('.found'), /24\.00%/);
  },

  async 'names stay text'() {
    const name = '</title></svg><script>alert(1)</script>]]>&amp;"';
    await draw([[name, '\u001b\uffff', 1]]);
    assert.deepEqual(await frames(), ['all 100', `${name} 100`, '\\x1b\\xef\\xbf\\xbf 100']);
    assert.equal(await browser.run(() => document.querySelectorAll('script').length), 1);
  },

  async 'a large profile gives a small file with exact figures'() {
    await draw(Array.from({length: 50000}, (_, i) => [`outer${i % 9000}`, `inner${i}`, 3]));
    assert.equal((await frames()).length, 6000);
    assert.ok(statSync(picturePath).size < 2e6);
    assert.equal(await textOf('.frame title'), 'all\n150000, 100.00%; self 0, 0.00%');
    assert.equal(await textOf('.frame + .frame title'), 'outer0\n18, 0.01%; self 0, 0.00%');
    assert.match(await textOf('.graph .remark'), /^Some frames of 0\.01% or less are not drawn/);
  },

  async 'it is whole as an image, where no script runs'() {
    await draw(SHOP);
    writeFileSync(pagePath, '<body data-ready><img src="flame.svg">');
    await browser.open(pagePath);
    assert.equal(await browser.run(() => document.images[0].naturalWidth), 1200);
  },
};

runCases('--format svg', cases);
