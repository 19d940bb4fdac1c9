// For `./dev picture`: remakes docs/view.png from a run of tests/programs/shop_busy.c.

import {execFileSync} from 'node:child_process';
import {mkdtempSync, rmSync} from 'node:fs';
import {setPriority, tmpdir} from 'node:os';
import {join, resolve} from 'node:path';

import {Browser} from './browser.mjs';

/** The order nearest to the last restocking. */
function findOutlier() {
  const points = Chart.getChart('scatter').data.datasets.flatMap(({data}) => data)
    .filter(({slice}) => slice.kind.name === 'order');
  const restock = [...new Set(points.map(({slice}) => slice.track))].flatMap(({slices}) => slices)
    .filter(({kind}) => kind.name === 'restock').sort((a, b) => b.start - a.start)[0];
  const distance = ({slice}) =>
    Math.hypot(slice.start - restock.start, slice.duration - restock.duration);
  const [{x, y}] = points.sort((a, b) => distance(a) - distance(b));
  return {x, y};
}

async function takePicture(page) {
  const browser = await Browser.start('chromium');
  try {
    await browser.resize(1320, 940);
    await browser.open(page);
    const {x, y} = await browser.run(findOutlier);
    await browser.click(await browser.placeIn('#scatter', x, y));
    await browser.type('w');
    await browser.hover({x: 0, y: 0});
    return await browser.screenshot();
  } finally {
    await browser.close();
  }
}

const build = resolve(process.argv[2]);
const folder = mkdtempSync(join(tmpdir(), 'dtq-view-'));
const picture = join(process.argv[1], '../../../docs/view.png');
const page = join(folder, 'shop.html');
execFileSync(join(build, 'dtq'),
  ['view', '-c', './shop_busy', '--samples', '97', '--stacks', '-s', 'count_syscalls', '-o', page],
  {cwd: join(build, 'tests/programs'), stdio: 'inherit'});
setPriority(10); // only the traced run is disturbed by a busy machine
takePicture(page)
  .then((png) => execFileSync('pngquant', ['--force', '--output', picture, '-'], {input: png}))
  .finally(() => rmSync(folder, {recursive: true}));
