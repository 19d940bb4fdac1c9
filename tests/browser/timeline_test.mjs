// Follows an investigation on the timeline of `dtq view`.

import assert from 'node:assert/strict';
import {readFileSync} from 'node:fs';

import {
  browser, jsonLines, lanes, MS, pagePath, rangeOf, requests, rowsOf, runCases, textOf, textsOf,
  tooltipAt, view,
} from './suite.mjs';

const slice = (name, ts, dur, more) => ({ph: 'X', name, pid: 1, tid: 1, ts, dur, ...more});
const chrome = (...traceEvents) => JSON.stringify({traceEvents});
const focused = () => browser.run(() => document.activeElement.id);

const cases = {
  async 'nested spans count once, and a compiler\'s totals not at all'() {
    const source = (ts, dur, detail) => slice('Source', ts, dur, {args: {detail}});
    await view(chrome(slice('ExecuteCompiler', 0, 1000), source(100, 600, '/include/outer.h'),
      source(200, 400, '/include/inner.h'), source(300, 100, '/include/last.h'),
      slice('Total Source', 0, 600, {tid: 2, args: {'count': 1, 'avg ms': 0}})));
    assert.deepEqual((await rowsOf('#kinds')).map((row) => row.replace(/^(\w+)[^|]*/, '$1')),
      ['Spans|4|1 ms|1 ms|1 ms', 'Source|3|600 µs|600 µs|600 µs',
        'ExecuteCompiler|1|1 ms|400 µs|1 ms']);
    const [[, lane]] = await lanes();
    assert.match(await tooltipAt('#timeline', 250e3, lane + 34), /^Source.*inner\.h/s);
  },

  async 'a call that starts a thread is counted once'() {
    await view('7 1.000000 clone3({flags=CLONE_VM|CLONE_THREAD}, 88) = 8 <0.001000>\n' +
      '8 1.002000 getpid() = 7 <0.001000>\n');
    assert.ok((await rowsOf('#kinds')).includes('clone3|1|1 ms|1 ms|1 ms'));
  },

  async 'the timeline opens on the first event, though the recording began earlier'() {
    await view(readFileSync(new URL('../traces/version1.dtq', import.meta.url)));
    assert.equal((await rangeOf('#timeline'))[0], MS);
  },

  async 'a dragged range has its duration, its table and its flame graph'() {
    await view(requests());
    const lane = (await lanes()).get('shop 10/11');
    await browser.drag(await browser.placeIn('#timeline', 595 * MS, lane),
      await browser.placeIn('#timeline', 655 * MS, lane), {shift: true});
    assert.match(await textOf('#range-text'), /^Range: (59|60)\.\d+ ms/);
    // Requests 60, 62 and 64 are this thread's.
    assert.equal((await rowsOf('#kinds'))[1], 'request event|3|10 ms|9.94 ms|8 ms');
    await browser.clickOn('#panels button', 'Flame graph');
    assert.match(await textOf('#range-flame .bar'), /10 ms in all/);
    assert.match(await tooltipAt('#range-flame canvas', 0.5, 2.5),
      /^request\n10 ms \(100.0%\), self 9.94 ms/);
    await browser.clickOn('#range-clear');
    assert.match((await rowsOf('#kinds'))[1], /^request event\|100\|/);
  },

  async 'a range on a thinned page is exact, or says that it is not'() {
    const lines = Array.from({length: 400000}, (_, id) =>
      `${id * 1000},work_start,1\n${id * 1000 + 100},work_end,1\n`);
    await view(`ts_ns,event,tid\n${lines.join('')}`);
    assert.match(await textOf('#messages'), /Thinned/);
    await browser.open(pagePath, '#range=0,400000000');
    assert.match((await rowsOf('#kinds'))[1], /^work event\|400,000\|40 ms\|/);
    assert.equal(await textOf('#kinds-caveats'), '');
    await browser.open(pagePath, '#range=100000333,200000333');
    assert.match((await rowsOf('#kinds'))[1], /^work event\|≈(99,9\d\d|100,0\d\d)\|/);
    assert.match(await textOf('#kinds-caveats'), /^Not exact.*--from/);
  },

  async 'the slowest intervals and a search each lead to the place'() {
    await view(requests());
    await browser.clickOn('#panels button', 'Slowest');
    assert.match((await rowsOf('#slowest'))[0], /^request item 60\|8 ms\|7.98 ms\|600 ms\|shop/);
    await browser.clickOn('#slowest tbody tr');
    assert.deepEqual(await rangeOf('#timeline'), [588 * MS, 620 * MS]);

    await browser.type('/item 7');
    assert.equal(await textOf('#found'), '11 found');
    const selected = async () => (await rowsOf('#selection')).find((row) => /^args->id/.test(row));
    await browser.press('Enter');
    assert.equal(await selected(), 'args->id|70');
    await browser.clickOn('#find-previous');
    assert.equal(await selected(), 'args->id|7');
    assert.equal(await textOf('#found'), '1 of 11 found');
  },

  async 'a reload, Back and a link bring up what was found'() {
    await view(requests());
    await browser.type('/id=60');
    await browser.press('Enter');
    const link = await browser.fragmentMatching(/select=/);
    const check = async () => {
      assert.deepEqual(await rangeOf('#timeline'), [588 * MS, 620 * MS]);
      assert.equal((await rowsOf('#selection'))[0], 'duration|8 ms');
      assert.equal(await textOf('#found'), '1 of 1 found');
    };
    await browser.reload();
    await check();
    await browser.clickOn('#zoom-all');
    await browser.fragmentMatching(/^(?!.*zoom=)/);
    await browser.back();
    await check();
    await browser.reset();
    await browser.open(pagePath, link);
    await check();
    await browser.open(pagePath, '#zoom=x,-1&select=1e9&kind=-4&range=9,1&lanes=7,99&tab=<b>');
    assert.equal((await rowsOf('#kinds')).length, 3);
  },

  async 'a flow leads from an operator to its kernel'() {
    await view(chrome(slice('launch', 10, 10), slice('gemm', 50, 30, {pid: 0, tid: 7}),
      {ph: 's', name: 'ac2g', cat: 'ac2g', id: 4, pid: 1, tid: 1, ts: 12},
      {ph: 'f', name: 'ac2g', cat: 'ac2g', id: 4, pid: 0, tid: 7, ts: 50, bp: 'e'}));
    const heights = [...(await lanes()).values()];
    const inkOnTheWay = () => browser.run((top, bottom) => {
      const {ctx, scales: {x, y}, currentDevicePixelRatio: ratio} = Chart.getChart('timeline');
      const [left, middle] = [x.getPixelForValue(15e3), y.getPixelForValue(top)];
      const box =
        [left, middle, x.getPixelForValue(35e3) - left, y.getPixelForValue(bottom) - middle];
      return ctx.getImageData(...box.map((size) => size * ratio)).data
        .filter((value, index, all) => index % 4 === 3 && value > 200 && all[index - 1] < 80)
        .length;
    }, Math.min(...heights), Math.max(...heights));
    assert.equal(await inkOnTheWay(), 0);
    await browser.type('/launch');
    await browser.press('Enter');
    await browser.clickOn('#zoom-all');
    assert.ok(await inkOnTheWay() > 20);
    assert.ok((await rowsOf('#selection')).includes('leads to|gemm'));
    await browser.clickOn('#selection button', 'gemm');
    assert.ok((await rowsOf('#selection')).includes('comes from|launch'));
  },

  async 'a waterfall has one request\'s spans under their parents'() {
    const span = (traceId, id, parentId, name, serviceName, timestamp, duration) =>
      ({traceId, id, parentId, name, timestamp: 1.7e15 + timestamp, duration,
        localEndpoint: {serviceName}});
    await view(JSON.stringify([
      span('a1', '1', undefined, 'get /cart', 'web', 0, 900),
      span('a1', '2', '1', 'price', 'shop', 100, 600),
      span('a1', '3', '2', 'select', 'store', 200, 300),
      span('b2', '4', undefined, 'get /', 'web', 50, 100),
    ]));
    assert.deepEqual(await rowsOf('#waterfall'),
      ['web get /cart|900 µs|', 'shop price|600 µs|', 'store select|300 µs|']);
    assert.equal(await textOf('#waterfall-summary'), '3 spans in 3 services');
    await browser.clickOn('#waterfall tbody tr', 'shop');
    assert.deepEqual((await rowsOf('#selection')).slice(0, 2), ['duration|600 µs', 'self|300 µs']);
  },

  async 'the keys do all of it, and show where they are'() {
    await view(requests());
    await browser.type('t');
    assert.equal(await focused(), 'timeline');
    assert.notEqual(await browser.run(() => getComputedStyle(document.activeElement).outlineStyle),
      'none');
    await browser.press('ArrowRight');
    await browser.press('ArrowRight');
    assert.ok((await rowsOf('#selection')).includes('args->id|2'));
    await browser.press('ArrowRight', {shift: true});
    assert.match((await rowsOf('#kinds'))[1], /^request event\|2\|2 ms/);
    await browser.type('z');
    assert.deepEqual(await rangeOf('#timeline'), [20 * MS, 41 * MS]);
    await browser.press('Escape');
    assert.match((await rowsOf('#kinds'))[1], /^request event\|100\|/);

    await browser.type('?');
    assert.deepEqual(await textsOf('dialog[open] h2'), ['Keys and gestures']);
    await browser.press('Escape');
    assert.deepEqual(await textsOf('dialog[open] h2'), []);
  },

  async 'every tab fits in 400 pixels'() {
    await browser.resize(400, 800);
    await view(requests() + jsonLines([{ts_ns: 0, event: 'x'.repeat(200), tid: 11}]), '-qn', `
      event:::request_end
      { @[args->id, "a rather long key, which will not fit"] = quantize(args->took); }
      event:::request_end { @n = count(); } tick-200ms { printa(@n); }`);
    for (const tab of await textsOf('#tabs button')) {
      await browser.clickOn('#tabs button', tab);
      assert.ok(await browser.run(() => document.documentElement.scrollWidth) <= 400, tab);
    }
    await browser.clickOn('#tabs button', 'Timeline');
    assert.ok(await browser.run(() => Chart.getChart('timeline').chartArea.width) > 200);
  },
};

runCases('the timeline', cases);
